//! Data as people save it.

use proptest::prelude::*;
use ptxplay_launch::{Array, Element, Files, Folder, Number, Wanted, file_stems};

use crate::{assert_refused, values};

const TABLE: [f64; 6] = [1.5, -2.0, 3.0, 4.0, 0.25, 600.0];

fn npy(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    let length = (header.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\x00".as_slice(), &length, header.as_bytes(), data].concat()
}

#[test]
fn csv_variants_give_the_clean_table() {
    for text in [
        "1.5,-2,3\n4,0.25,600\n",
        "\u{feff}1.5,-2,3\r\n4,0.25,600",
        "1.5,-2,3\r4,0.25,600\r",
        "1,5;-2;3\n4;0,25;600\n",
        "sep=;\na;b;c\n1,5;-2;3\n\n;;\n4;0,25;6E2\n",
        "Readings, March 2024\n\nx,y,z\n1.5,-2,3,\n4,0.25,600,\n,,,\n",
        "\"1,5\",\"-2\",\"3\"\n\"4\",\"0,25\",\"600\"\n",
        "1.5\t\u{2212}2\t3\n4\t.25\t+600\n",
        "# saved by numpy\n1.5  -2 3\n  4 0.25 6.0e+02\n",
        ",0,1,2\n0,1.5,-2,3\n1,4,0.25,600\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,-2,3\n\"2\",4,0.25,600\n",
        ",1.5,-2,3\n,4,0.25,600\n",
        "```csv\n#x,y,z\n1.5,-2,3\n4,0.25,600\n```\n",
        "%%writefile t.csv\n1.5,-2,3\n4,0.25,600\n",
        "Here are 2 rows:\n~~~\n1.5,-2,3\n4,0.25,600\n~~~\nThat is 6 values.",
        "BMI,P1,z\r\r\n1.5,-2,3\r\r\n4,0.25,600\r\r\n",
        "[[1.5, -2, 3],\n [4, 0.25, 600]]",
    ] {
        let array =
            Array::decode("t.csv", text.as_bytes()).unwrap_or_else(|e| panic!("{text:?}: {e}"));
        assert_eq!((array.shape(), values(&array)), (&[2, 3][..], TABLE.to_vec()), "{text:?}");
    }
}

#[test]
fn a_shape_settles_what_one_comma_means() {
    let read = |shape| Array::decode_as("t.csv", b"1,5\n2,25\n", Element::F32, shape);
    assert_eq!(values(&read(&[2]).unwrap()), [1.5, 2.25]);
    assert_eq!(values(&read(&[2, 2]).unwrap()), [1.0, 5.0, 2.0, 25.0]);
    assert_refused(read(&[]), &["line 1", "`1,5` could be two values"]);
}

#[test]
fn doubtful_csv_is_refused_with_its_line() {
    for (text, cause) in [
        ("1;2\n\n3;1,234\n", "line 3: a mark in `1,234`"),
        ("1.234,5;2\n", "group thousands"),
        ("1.5,,3\n4,5,6\n", "line 1 has an empty cell"),
        ("1.5,x,3\n4,5,6\n", "line 1: `x` is not a number"),
        ("x,2.5,3\n4,5,6\n", "line 1: `x` is not a number"),
        ("1.234;2\n", "group thousands"),
        ("x,y\n#DIV/0!,2.5\n4,5\n", "line 2: `#DIV/0!` is not a number"),
        ("#REF!\n4\n", "`#REF!` is not a number"),
        ("4\n#N/A\n5\n", "line 2: `#N/A` is not a number"),
        ("１.５\n4\n", "line 1: `１.５` is not a number"),
        ("N/A\n4\n", "`N/A` is not a number"),
        ("1,2,3\n4,5\n", "line 2 has 2 values, but line 1 has 3"),
        ("a,b\n", "no numbers"),
        ("1\0\0\0", "not a .npy file, a PNG or JPEG image, or text"),
        ("PK\u{3}\u{4}\0\0", ".npz"),
        ("BM6\0\0\0\0\0", "save it as PNG or JPEG"),
    ] {
        assert_refused(Array::decode("t.csv", text.as_bytes()), &["`t.csv`", cause]);
    }
}

#[test]
fn npy_variants_give_the_clean_table() {
    let by_column = [0, 3, 1, 4, 2, 5].map(|i| TABLE[i]);
    for file in [
        npy("<f4", false, "(2, 3)", &TABLE.map(|x| (x as f32).to_le_bytes()).concat()),
        npy(">f4", false, "(2, 3)", &TABLE.map(|x| (x as f32).to_be_bytes()).concat()),
        npy("<f8", true, "(2, 3)", &by_column.map(f64::to_le_bytes).concat()),
    ] {
        let array = Array::decode_as("t.npy", &file, Element::F32, &[]).unwrap();
        assert_eq!((array.shape(), values(&array)), (&[2, 3][..], TABLE.to_vec()));
    }
    let cube = Array::decode("t.npy", &npy("|u1", true, "(2, 2, 2)", &[0, 4, 2, 6, 1, 5, 3, 7]));
    assert_eq!(cube.unwrap().bytes(), [0, 1, 2, 3, 4, 5, 6, 7]);
}

#[test]
fn no_row_is_cut_in_two_to_fit_a_shape() {
    let bytes = [0, 1, 2, 3, 4, 5];
    let tables = [
        npy("|u1", false, "(2, 3)", &bytes),
        npy("|u1", true, "(2, 3)", &[0, 3, 1, 4, 2, 5]),
        b"0,1,2\n3,4,5".to_vec(),
    ];
    for file in tables {
        let read = |shape: &[u64]| Array::decode_as("t", &file, Element::U8, shape);
        for shape in [&[3, 2][..], &[3, 1, 2], &[3, 2, 1]] {
            assert_refused(read(shape), &["its shape is [2, 3]", "transpose"]);
        }
        for shape in [&[6][..], &[6, 1], &[1, 2, 3], &[2, 3, 1]] {
            assert_eq!(read(shape).unwrap().bytes(), bytes);
        }
    }
    let list =
        Array::decode_as("t", &npy("|u1", false, "(6,)", &bytes), Element::U8, &[3, 2]).unwrap();
    assert_eq!(Array::decode("t", &list.to_npy()).unwrap(), list);
    let ragged = Array::decode_as("t", b"0,1,2\n3\n4,5", Element::U8, &[2, 3]);
    assert_refused(ragged, &["line 2 has 1 value, but line 1 has 3"]);
}

#[test]
fn what_is_skipped_or_assumed_is_said() {
    let notes = |file: &[u8], element, shape: &[u64]| {
        Array::read("t", file, &Wanted::new(element, shape)).unwrap().notes.join("; ")
    };
    for (text, shape, said) in [
        ("l.5\n2\n", &[][..], "line 1 was skipped as a header or a comment: `l.5`"),
        ("Title\n\nx,y\n1.5,2\n# 3,4\n", &[], "lines 1, 3 and 1 more were skipped"),
        ("1\n\n3\n\"\"\n5\n", &[], "lines 2 and 4 were empty"),
        (",a\n0,5.5\n1,6\n", &[], "the first column numbers the rows, and was skipped"),
        ("id,a\n1,5\n2,6\n3,7\n", &[], "could number the rows, but was read as data"),
        ("0,1\n5.5,6\n", &[], "line 1 could number the columns, but was read as data"),
        ("1,5\n2,25\n", &[2], "commas were read as decimal marks, as in `1,5`"),
        ("1,000,000\n", &[], "`1,000` on line 1 was read as two values"),
        ("1 2 3\n4\n", &[4], "line 2 has 1 value, but line 1 has 3, so all were read as one list"),
        ("1\n1e39\n", &[], "1e39 is outside the range of f32 and became inf"),
    ] {
        let notes = notes(text.as_bytes(), Element::F32, shape);
        assert!(notes.starts_with("in `t`, ") && notes.contains(said), "{text:?}: {notes}");
    }
    for clean in ["\n1.5,2\n3,4\n\n", "```csv\n1\n2\n```", "[\n[0, 1],\n[2, 3]\n]"] {
        assert_eq!(notes(clean.as_bytes(), Element::F32, &[]), "", "{clean:?}");
    }
    let minus_one = npy("|i1", false, "(1,)", &[255]);
    assert!(notes(&minus_one, Element::U16, &[]).contains("-1 is outside the range of u16"));
    let signed_bits = npy("<i2", false, "(1,)", &[0x80, 0x3f]);
    assert!(notes(&signed_bits, Element::Bf16, &[]).contains("saved as uint16"));
    assert!(notes(&minus_one.repeat(2), Element::I8, &[]).contains("first of several arrays"));
}

#[test]
fn a_typed_comma_is_never_taken_for_a_decimal_one_unsaid() {
    let typed = |text, shape: &[u64]| Array::read_typed(text, Element::F32, shape);
    for shape in [&[1][..], &[2], &[4]] {
        assert_eq!(values(&typed("5,7", shape).unwrap().array), [5.0, 7.0]);
        for text in ["5,7\n1", "5,7\n1,2", "5,7 1,2", "[1,2;3,4]", "1,000"] {
            assert_refused(typed(text, shape), &["put a space after a comma"]);
        }
    }
    assert_eq!(values(&typed("5,7\n1,2", &[2, 2]).unwrap().array), [5.0, 7.0, 1.0, 2.0]);
    for pasted in ["1,5\n2\n2,5", "1,5\t2\t2,5"] {
        let decoded = typed(pasted, &[3]).unwrap();
        assert_eq!(values(&decoded.array), [1.5, 2.0, 2.5]);
        assert!(decoded.notes[0].contains("decimal marks"));
    }
}

#[test]
fn npy_that_would_lose_values_is_refused() {
    let read = |file: Vec<u8>| Array::decode_as("t.npy", &file, Element::I16, &[]);
    assert_refused(read(npy("<f8", false, "(1,)", &1.5f64.to_le_bytes())), &["not a whole number"]);
    assert_refused(read(npy("<i4", false, "(1,)", &70_000i32.to_le_bytes())), &["does not fit"]);
    assert_refused(read(npy("<i2", false, "(9,)", &[0; 4])), &["cut short"]);
    assert_refused(read(npy("<i2", false, "(1,)", &[0; 4])), &["its header says 2"]);
    assert_refused(read(npy("<c8", false, "(1,)", &[0; 8])), &["not integers or floats"]);
    assert_refused(read(npy("<i2", false, "(4294967296, 4294967296)", &[])), &["impossible shape"]);
}

#[test]
fn every_type_survives_npy_and_csv() {
    for &element in Element::ALL {
        let numbers = [if element.is_float() { Number::Float(0.1) } else { 100.into() }, 7.into()];
        let array = Array::from_numbers(element, &numbers).unwrap();
        for file in [array.to_npy(), array.to_csv().into_bytes()] {
            assert_eq!(Array::decode_as("t", &file, element, &[]).unwrap(), array);
        }
    }
}

#[test]
fn a_picture_takes_the_type_and_channels_that_are_asked() {
    let colour = Array::new(Element::U8, &[1, 2, 3], vec![255, 255, 255, 0, 0, 0]).unwrap();
    let png = colour.to_png().unwrap();
    let read = |element, shape| Array::decode_as("p.png", &png, element, shape);
    assert_eq!(Array::decode("p.png", &png).unwrap(), colour);
    assert_eq!(values(&read(Element::F32, &[1, 2]).unwrap()), [1.0, 0.0]);
    assert_eq!(read(Element::U32, &[]).unwrap().bytes(), [255, 255, 255, 255, 0, 0, 0, 255]);
    assert_refused(read(Element::U8, &[2, 1]), &["1 high and 2 wide"]);
}

#[test]
fn file_names_stay_in_their_folder_and_apart() {
    let stems = file_stems(["../up", "/abs", "a", "A", "", "nul", "C:\\x"]);
    assert_eq!(stems, ["___up", "_abs", "a", "A-2", "_", "nul_", "C__x"]);
}

#[test]
fn a_launch_file_reads_only_regular_local_files() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("x"), "1").unwrap();
    let files = Folder(folder.path().to_owned());
    assert_eq!(files.read("x").unwrap(), b"1");
    // Two leading slashes name a host on Windows. Here they would reach the same file.
    let doubled = format!("/{}", folder.path().join("x").display());
    assert_eq!(files.read(&doubled).is_err(), doubled.starts_with("//"));
    for remote in ["https://host.invalid/x", r"\\host.invalid\share\x", r"\??\UNC\host.invalid\x"] {
        assert!(files.read(remote).unwrap_err().to_string().contains("another host"), "{remote}");
    }
    assert!(files.read(".").unwrap_err().to_string().contains("not a regular file"));
}

proptest! {
    #![proptest_config(crate::launch_files::seeded())]

    #[test]
    fn any_text_is_read_whole_or_refused(text in "[-0-9.,;e \t\n\"x#]{0,40}") {
        if let Ok(array) = Array::decode("t.csv", text.as_bytes()) {
            prop_assert_eq!(array.shape().iter().product::<u64>(), array.len() as u64);
        }
    }

    #[test]
    fn a_damaged_npy_is_read_whole_or_refused(at in 0..80usize, byte: u8) {
        let mut file = npy("<i2", true, "(2, 3)", &[1; 12]);
        let at = at % file.len();
        file[at] = byte;
        if let Ok(array) = Array::decode("t.npy", &file) {
            prop_assert_eq!(array.shape().iter().product::<u64>(), array.len() as u64);
        }
    }
}
