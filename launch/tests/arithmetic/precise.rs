//! Functions to 113 bits, less some rounding, by the plainest series. Operands are finite and in
//! each function's domain.

use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::LazyLock;

use num_bigint::BigInt;
use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, FloatConvert};

#[derive(Clone, Copy)]
pub struct Real(Quad);

pub fn real(x: f64) -> Real {
    Real(Double::from_bits(x.to_bits().into()).convert(&mut false).value)
}

impl From<f64> for Real {
    fn from(x: f64) -> Self {
        real(x)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<T: Into<Real>> $name<T> for Real {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                Self(self.0.$method(other.into().0).value)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Real {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

static PI: LazyLock<Real> = LazyLock::new(|| real(3.).newton(|x| x.sin()));
pub static LN2: LazyLock<Real> =
    LazyLock::new(|| real(0.7).newton(|x| real(2.) / series(real(1.), |n| x / n) - 1.));

/// Bits after the point of [`QUARTER_TURN`], which is found by Machin's formula.
const POINT: i32 = 1300;
static QUARTER_TURN: LazyLock<BigInt> = LazyLock::new(|| {
    let arccot = |x: u32| {
        let term = |n: u32| (BigInt::from(1) << POINT) / BigInt::from(x).pow(n) / n;
        (0..150).map(|n| term(4 * n + 1) - term(4 * n + 3)).sum::<BigInt>()
    };
    arccot(5) * 8 - arccot(239) * 2
});

/// Adds up terms from `first` until they stop counting. Term `n` is the last times `ratio(n)`.
fn series(first: Real, ratio: impl Fn(f64) -> Real) -> Real {
    let (mut term, mut sum) = (first, first);
    for n in 1..500 {
        term = term * ratio(n.into());
        if (sum + term).0 == sum.0 {
            break;
        }
        sum = sum + term;
    }
    sum
}

impl Real {
    pub fn near(self) -> f64 {
        let rounded: Double = self.0.convert(&mut false).value;
        f64::from_bits(rounded.to_bits() as u64)
    }

    fn newton(self, step: impl Fn(Self) -> Self) -> Self {
        (0..5).fold(self, |x, _| x + step(x))
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub fn signed(self, sign: Self) -> Self {
        Self(self.0.copy_sign(sign.0))
    }

    pub fn exp(self) -> Self {
        let x = if self.near().abs() > 5e3 { real(5e3).signed(self) } else { self };
        let doublings = (x / *LN2).near().round();
        let rest = x - *LN2 * doublings;
        Self(series(real(1.), |n| rest / n).0.scalbn(doublings as i32))
    }

    pub fn expm1(self) -> Self {
        if self.near().abs() < 0.5 { series(self, |n| self / (n + 1.)) } else { self.exp() - 1. }
    }

    pub fn ln(self) -> Self {
        let exponent = self.0.ilogb();
        if (self.near() - 1.).abs() < 1e-3 {
            return (self - 1.).ln1p();
        }
        let guess = *LN2 * f64::from(exponent) + Self(self.0.scalbn(-exponent)).near().ln();
        guess + (self / guess.exp() - 1.)
    }

    pub fn ln1p(self) -> Self {
        if self.near().abs() < 2e-3 {
            series(self, |n| -self * n / (n + 1.))
        } else {
            (self + 1.).ln()
        }
    }

    pub fn pow(self, y: Self) -> Self {
        (self.ln() * y).exp()
    }

    pub fn sqrt(self) -> Self {
        if self.0.is_zero() { self } else { self.pow(real(0.5)) }
    }

    /// For a few radians at most.
    fn sin(self) -> Self {
        series(self, |n| -self * self / (2. * n * (2. * n + 1.)))
    }

    pub fn sin_cos_pi(self) -> (Self, Self) {
        let within_turn = Self(self.0.ieee_rem(real(2.).0).value);
        let size = within_turn.abs();
        let folded = if size.near() > 0.5 { -size + 1. } else { size };
        ((*PI * folded).sin().signed(within_turn), (*PI * (-size + 0.5)).sin())
    }

    /// Quarter turns are taken off in integers, as an f64 may need a thousand bits of pi.
    pub fn sin_cos(self) -> (Self, Self) {
        if self.near().abs() < 1. {
            return (self / *PI).sin_cos_pi();
        }
        let exponent = self.0.ilogb() - 112;
        let digits = BigInt::from(self.0.abs().scalbn(-exponent).to_u128(128).value);
        let angle = digits << (POINT + exponent);
        let quarters: BigInt = (&angle + &*QUARTER_TURN / 2) / &*QUARTER_TURN;
        let rest: BigInt = (angle - &quarters * &*QUARTER_TURN) >> (POINT - 200);
        let rest = Self(rest.to_string().parse::<Quad>().unwrap().scalbn(-200));
        let turns = u8::try_from(quarters % 4).unwrap();
        let (sin, cos) = (0..turns).fold(rest.sin_cos(), |(sin, cos), _| (cos, -sin));
        (if self.near() < 0. { -sin } else { sin }, cos)
    }

    pub fn atan2(self, x: Self) -> Self {
        let guess = real(self.near().atan2(x.near()));
        let (sin, cos) = guess.sin_cos();
        guess + (self * cos - x * sin) / (x * cos + self * sin)
    }

    pub fn erf(self) -> Self {
        if self.near().abs() >= 3. {
            return (-self.abs().erfc() + 1.).signed(self);
        }
        let square = self * self;
        series(self, |n| square / (n + 0.5)) * (-square).exp() * 2. / PI.sqrt()
    }

    pub fn erfc(self) -> Self {
        if self.near() < 3. { -self.erf() + 1. } else { self.erfcx() * (-self * self).exp() }
    }

    pub fn erfcx(self) -> Self {
        if self.near() < 3. {
            return self.erfc() * (self * self).exp();
        }
        let fraction = (1..70).rev().fold(self, |rest, n| self + real(f64::from(n) / 2.) / rest);
        real(1.) / (fraction * PI.sqrt())
    }

    pub fn erfinv(self) -> Self {
        if self.near().abs() > 0.5 {
            return (-self.abs() + 1.).erfcinv().signed(self);
        }
        self.newton(|x| (self - x.erf()) * (x * x).exp() * PI.sqrt() / 2.)
    }

    pub fn erfcinv(self) -> Self {
        if self.near() >= 0.5 {
            return (-self + 1.).erfinv();
        }
        (-self.ln()).sqrt().newton(|x| (x.erfc() / self).ln() * x.erfcx() * PI.sqrt() / 2.)
    }

    /// The logarithm of the gamma function's size, by Stirling's series far from zero.
    pub fn lgamma(self) -> Self {
        if self.near() < 0. {
            return (*PI / self.sin_cos_pi().0.abs()).ln() - (-self + 1.).lgamma();
        }
        let (mut x, mut factors) = (self, real(1.));
        while x.near() < 100. {
            (x, factors) = (x + 1., factors * x);
        }
        let terms = [
            (1., 12.),
            (-1., 360.),
            (1., 1260.),
            (-1., 1680.),
            (1., 1188.),
            (-691., 360360.),
            (1., 156.),
        ];
        let tail =
            terms.iter().rev().fold(real(0.), |sum, &(a, b)| sum / (x * x) + real(a) / b) / x;
        (x - 0.5) * x.ln() - x + (*PI * 2.).ln() / 2. + tail - factors.ln()
    }
}
