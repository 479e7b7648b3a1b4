//! Seeded operands that crowd round the places where arithmetic goes wrong.

pub type Row = [u64; 3];

/// Set `ARITHMETIC_ROWS` to a larger multiple of 32 for a longer search.
pub fn row_count() -> usize {
    std::env::var("ARITHMETIC_ROWS").map_or(4096, |rows| rows.parse().unwrap())
}

pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    pub fn below(&mut self, limit: u64) -> u64 {
        self.next() % limit
    }

    /// Noise, or runs of zeros and ones, which make ties and long carries.
    pub fn pattern(&mut self, bits: u32) -> u64 {
        let [first, second] =
            [(); 2].map(|()| u64::MAX.unbounded_shl(self.below(u64::from(bits) + 1) as u32));
        let pattern = match self.below(8) {
            0 => 0,
            1 => first ^ second,
            2 => !(first ^ second),
            3 => self.next() & first,
            4 => self.next() & !first,
            _ => self.next(),
        };
        pattern & u64::MAX >> (64 - bits)
    }
}

#[derive(Clone, Copy)]
pub struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
}

pub const F16: Format = Format { exponent_bits: 5, fraction_bits: 10 };
pub const BF16: Format = Format { exponent_bits: 8, fraction_bits: 7 };
pub const F32: Format = Format { exponent_bits: 8, fraction_bits: 23 };
pub const F64: Format = Format { exponent_bits: 11, fraction_bits: 52 };

impl Format {
    fn top(self) -> u64 {
        (1 << self.exponent_bits) - 1
    }

    /// Numbers of every kind.
    pub fn rows(self) -> Vec<Row> {
        let (top, reach) = (self.top(), u64::from(self.fraction_bits) + 4);
        self.rows_with(|random| match random.below(8) {
            0 => random.below(2) * top,
            1 => random.below(reach),
            2 => top - random.below(3),
            3 => random.below(top),
            4 => (top / 2 + random.below(240)).saturating_sub(160).min(top),
            _ => top / 2 + random.below(reach) - reach / 2,
        })
    }

    /// Zeros, infinities, NaN, and numbers whose products and sums stay clear of subnormals.
    pub fn ordinary_rows(self) -> Vec<Row> {
        let top = self.top();
        let rows = self.rows_with(|random| match random.below(8) {
            0 => random.below(2) * top,
            1 => top / 2 + random.below(50) - 15,
            _ => top / 2 + random.below(6) - 3,
        });
        let flush = |x: u64| {
            if x >> self.fraction_bits & top == 0 {
                x >> self.fraction_bits << self.fraction_bits
            } else {
                x
            }
        };
        rows.into_iter().map(|row| row.map(flush)).collect()
    }

    fn rows_with(self, exponent: impl Fn(&mut Random) -> u64) -> Vec<Row> {
        let mut random = Random(self.fraction_bits.into());
        let mut number = || {
            let high = random.below(2) << self.exponent_bits | exponent(&mut random);
            high << self.fraction_bits | random.pattern(self.fraction_bits)
        };
        (0..row_count()).map(|_| [number(), number(), number()]).collect()
    }

    pub fn both_nan(self, a: u64, b: u64) -> bool {
        let sign = 1 << (self.exponent_bits + self.fraction_bits);
        (a & !sign).min(b & !sign) > self.top() << self.fraction_bits
    }
}

pub fn integer_rows() -> Vec<Row> {
    let mut random = Random(1);
    let mut number = || match random.below(4) {
        0 => random.below(80).wrapping_sub(8),
        1 => random.pattern(32),
        _ => random.pattern(64),
    };
    (0..row_count()).map(|_| [number(), number(), number()]).collect()
}
