//! OpenCL C's `printf`, with C99's conversions and vectors. No result depends on the locale.

#![cfg_attr(not(test), forbid(unsafe_code))]

/// The largest width or precision, which bounds what one conversion can print.
const MAX_FIELD: usize = 4096;

/// An argument after the format. A scalar has one component.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PrintfValue {
    Int { bits: u32, components: Vec<u64> },
    Float { bits: u32, components: Vec<f64> },
    Pointer(u64),
}

/// Appends one call's output. For a bad format or an argument that doesn't fit it, appends nothing and returns false.
///
/// `read_string` gives the text at an address, without its NUL.
pub(crate) fn format(
    format: &[u8],
    values: &[PrintfValue],
    read_string: &dyn Fn(u64) -> Option<Vec<u8>>,
    out: &mut Vec<u8>,
) -> bool {
    let start = out.len();
    let (mut rest, mut values) = (format, values.iter());
    while let Some(&byte) = rest.split_off_first().filter(|&&byte| byte != 0) {
        if byte != b'%' || take(&mut rest, b"%") {
            out.push(byte);
            continue;
        }
        let conversion = Conversion::parse(&mut rest, &mut values);
        if conversion.and_then(|conversion| conversion.write(values.next()?, read_string, out)).is_none() {
            out.truncate(start);
            return false;
        }
    }
    true
}

type Values<'a> = std::slice::Iter<'a, PrintfValue>;

/// `%[flags][width][.precision][vector][length]letter`
#[derive(Default)]
struct Conversion {
    left_aligned: bool,
    zero_padded: bool,
    alternate: bool,
    /// What stands where a minus sign would.
    plus: &'static str,
    width: usize,
    precision: Option<usize>,
    components: usize,
    /// The width of an integer, if the length modifier gives one.
    bits: Option<u32>,
    letter: u8,
}

fn take(rest: &mut &[u8], prefix: &[u8]) -> bool {
    rest.strip_prefix(prefix).map(|tail| *rest = tail).is_some()
}

/// Digits, of which there may be none, or a `*` that stands for the next argument.
fn take_number(rest: &mut &[u8], values: &mut Values) -> Option<i64> {
    if take(rest, b"*") {
        let PrintfValue::Int { components, .. } = values.next()? else { return None };
        return Some((*components.first()? as i32).into());
    }
    let digits = rest.split_off(..rest.iter().take_while(|byte| byte.is_ascii_digit()).count())?;
    digits.iter().try_fold(0i64, |number, digit| number.checked_mul(10)?.checked_add((digit - b'0').into()))
}

impl Conversion {
    fn parse(rest: &mut &[u8], values: &mut Values) -> Option<Conversion> {
        let flags = rest.split_off(..rest.iter().take_while(|byte| b"-+ #0".contains(byte)).count())?;
        let width = take_number(rest, values)?;
        let precision = if take(rest, b".") { usize::try_from(take_number(rest, values)?).ok() } else { None };
        let components = if take(rest, b"v") {
            take_number(rest, &mut [].iter()).filter(|count| [2, 3, 4, 8, 16].contains(count))?
        } else {
            1
        };
        let lengths = [("hh", 8), ("hl", 32), ("h", 16), ("ll", 64), ("l", 64), ("z", 64)];
        let conversion = Conversion {
            left_aligned: flags.contains(&b'-') || width < 0,
            zero_padded: flags.contains(&b'0'),
            alternate: flags.contains(&b'#'),
            plus: ["+", " "].into_iter().find(|sign| flags.contains(&sign.as_bytes()[0])).unwrap_or(""),
            width: width.unsigned_abs() as usize,
            precision,
            components: components as usize,
            bits: lengths.iter().find(|(text, _)| take(rest, text.as_bytes())).map(|&(_, bits)| bits),
            letter: *rest.split_off_first()?,
        };
        (conversion.width.max(precision.unwrap_or(0)) <= MAX_FIELD).then_some(conversion)
    }

    fn write(&self, value: &PrintfValue, read: &dyn Fn(u64) -> Option<Vec<u8>>, out: &mut Vec<u8>) -> Option<()> {
        let fields: Vec<_> = match (self.letter.to_ascii_lowercase(), value) {
            (b'a' | b'e' | b'f' | b'g', PrintfValue::Float { components, .. }) => {
                components.iter().map(|&component| self.float(component)).collect()
            }
            _ if self.letter.is_ascii_uppercase() && self.letter != b'X' => return None,
            (b'd' | b'i' | b'o' | b'u' | b'x', PrintfValue::Int { bits, components }) => {
                components.iter().map(|&component| self.integer(component, *bits)).collect()
            }
            (b'c', PrintfValue::Int { components, .. }) => {
                components.iter().map(|&component| self.pad("", &[component as u8], false)).collect()
            }
            (b's', PrintfValue::Pointer(address)) => {
                let mut text = read(*address)?;
                text.truncate(self.precision.unwrap_or(usize::MAX));
                vec![self.pad("", &text, false)]
            }
            (b'p', PrintfValue::Pointer(address)) => vec![self.pad("0x", format!("{address:x}").as_bytes(), true)],
            _ => return None,
        };
        let mut text = (fields.len() == self.components).then(|| fields.join(&b','))?;
        if self.letter.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        out.extend(text);
        Some(())
    }

    fn pad(&self, prefix: &str, body: &[u8], zeros_allowed: bool) -> Vec<u8> {
        let missing = self.width.saturating_sub(prefix.len() + body.len());
        if self.left_aligned {
            [prefix.as_bytes(), body, &vec![b' '; missing]].concat()
        } else if self.zero_padded && zeros_allowed {
            [prefix.as_bytes(), &vec![b'0'; missing], body].concat()
        } else {
            [&vec![b' '; missing], prefix.as_bytes(), body].concat()
        }
    }

    /// An argument wider than the format says is cut, as in the common `printf("%d", get_global_id(0))`.
    fn integer(&self, value: u64, argument_bits: u32) -> Vec<u8> {
        let default_bits = if self.components > 1 { 64 } else { 32 };
        let unused = 64 - self.bits.unwrap_or(default_bits).min(argument_bits).max(1);
        let (signed, unsigned) = (((value << unused) as i64) >> unused, value << unused >> unused);
        let (prefix, mut digits) = match self.letter {
            b'd' | b'i' => (if signed < 0 { "-" } else { self.plus }, signed.unsigned_abs().to_string()),
            b'u' => ("", unsigned.to_string()),
            b'o' => ("", format!("{unsigned:o}")),
            _ => (if self.alternate && unsigned != 0 { "0x" } else { "" }, format!("{unsigned:x}")),
        };
        digits = format!("{:0>1$}", digits.trim_start_matches('0'), self.precision.unwrap_or(1));
        if self.letter == b'o' && self.alternate && !digits.starts_with('0') {
            digits.insert(0, '0');
        }
        self.pad(prefix, digits.as_bytes(), self.precision.is_none())
    }

    fn float(&self, value: f64) -> Vec<u8> {
        // A NaN's sign depends on the instruction that made it, so it would differ between CPUs and lane counts.
        let sign = if value.is_sign_negative() && !value.is_nan() { "-" } else { self.plus };
        if !value.is_finite() {
            return self.pad(sign, if value.is_nan() { b"nan" } else { b"inf" }, false);
        }
        let (magnitude, precision) = (value.abs(), self.precision.unwrap_or(6));
        let (radix, (mut digits, exponent)) = match self.letter.to_ascii_lowercase() {
            b'f' => ("", fixed(magnitude, precision)),
            b'e' => ("", scientific(magnitude, precision)),
            b'g' => ("", general(magnitude, precision.max(1), self.alternate)),
            _ => ("0x", hexadecimal(magnitude, self.precision)),
        };
        if self.alternate && !digits.contains('.') {
            digits.push('.');
        }
        self.pad(&[sign, radix].concat(), (digits + &exponent).as_bytes(), true)
    }
}

/// A magnitude's digits, and the exponent that follows them.
type Digits = (String, String);

fn fixed(magnitude: f64, precision: usize) -> Digits {
    (format!("{magnitude:.precision$}"), String::new())
}

fn scientific(magnitude: f64, precision: usize) -> Digits {
    let text = format!("{magnitude:.precision$e}");
    let (digits, exponent) = text.split_once('e').expect("Rust prints an exponent");
    (digits.into(), format!("e{:+03}", exponent.parse::<i32>().expect("Rust prints an exponent")))
}

fn general(magnitude: f64, significant: usize, keep_zeros: bool) -> Digits {
    let (mut digits, mut exponent) = scientific(magnitude, significant - 1);
    let power: i64 = exponent[1..].parse().expect("`scientific` prints an exponent");
    if (-4..significant as i64).contains(&power) {
        (digits, exponent) = fixed(magnitude, (significant as i64 - 1 - power) as usize);
    }
    (if keep_zeros { digits } else { without_trailing_zeros(&digits) }, exponent)
}

fn hexadecimal(magnitude: f64, precision: Option<usize>) -> Digits {
    const FRACTION_DIGITS: usize = 13;
    let biased = (magnitude.to_bits() >> 52) as i32;
    let exponent = if magnitude == 0.0 { 0 } else { biased.max(1) - 1023 };
    let significand = magnitude.to_bits() & ((1 << 52) - 1) | u64::from(biased != 0) << 52;
    let wanted = precision.unwrap_or(FRACTION_DIGITS);
    let kept = wanted.min(FRACTION_DIGITS);
    let rounded = (significand as f64 / (1u64 << (4 * (FRACTION_DIGITS - kept))) as f64).round_ties_even() as u64;
    let mut digits = format!("{rounded:00$x}", kept + 1) + &"0".repeat(wanted - kept);
    if wanted > 0 {
        digits.insert(1, '.');
    }
    (if precision.is_some() { digits } else { without_trailing_zeros(&digits) }, format!("p{exponent:+}"))
}

fn without_trailing_zeros(digits: &str) -> String {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::ffi::{CStr, CString};

    fn int(bits: u32, components: &[i64]) -> PrintfValue {
        PrintfValue::Int { bits, components: components.iter().map(|&component| component as u64).collect() }
    }

    fn float(components: &[f64]) -> PrintfValue {
        PrintfValue::Float { bits: 64, components: components.into() }
    }

    fn printed(text: &str, values: &[PrintfValue]) -> Option<String> {
        let mut out = b">".to_vec();
        let succeeded = format(text.as_bytes(), values, &|address| (address == 1).then(|| b"text".into()), &mut out);
        assert!(succeeded || out == b">", "a failed call printed something");
        succeeded.then(|| String::from_utf8_lossy(&out[1..]).into_owned())
    }

    /// What the C library prints, in the "C" locale that a Rust program keeps.
    macro_rules! c_printed {
        ($text:expr, $value:expr) => {{
            let (text, mut buffer) = (CString::new($text.as_str()).unwrap(), [0u8; 1024]);
            // SAFETY: the format takes one argument of this type, and the buffer's length is passed.
            unsafe { libc::snprintf(buffer.as_mut_ptr().cast(), buffer.len(), text.as_ptr(), $value) };
            Some(CStr::from_bytes_until_nul(&buffer).unwrap().to_str().unwrap().to_owned())
        }};
    }

    #[test]
    fn vectors_strings_and_stars() {
        let text = PrintfValue::Pointer(1);
        assert_eq!(printed("%2.2v4hlf", &[float(&[1.0, 2.5, -3.0, 4.0])]).unwrap(), "1.00,2.50,-3.00,4.00");
        assert_eq!(printed("%#v2hhx|%v2d", &[int(8, &[-6, 1]), int(16, &[-2, 3])]).unwrap(), "0xfa,0x1|-2,3");
        assert_eq!(printed("%5.2s|%-3c|%p%%\0x", &[text.clone(), int(32, &[65]), text]).unwrap(), "   te|A  |0x1%");
        assert_eq!(printed("%*.*f|", &[int(32, &[-5]), int(32, &[1]), float(&[0.25])]).unwrap(), "0.2  |");
        assert_eq!(printed("%d %F", &[int(64, &[(1 << 32) + 7]), float(&[-f64::NAN])]).unwrap(), "7 NAN");
    }

    #[test]
    fn a_mistake_prints_nothing() {
        for text in ["a%", "a%n", "a%D", "a%f", "a%s", "a%d%d", "a%v2d", "a%v5d", "a%4097d", "a%.99999999999999999999d"]
        {
            assert_eq!(printed(text, &[int(32, &[1])]), None, "{text}");
        }
        assert_eq!(printed("%s", &[PrintfValue::Pointer(2)]), None);
    }

    proptest! {
        #[test]
        fn integers_print_as_in_c(
            text in r"%[-+ #0]{0,3}[1-9]{0,2}(\.[0-9]{0,2})?(hh|h|l)?[diouxX]",
            value: i64,
            shift in 0..64u32,
        ) {
            let value: i64 = value >> shift;
            prop_assert_eq!(printed(&text, &[int(64, &[value])]), c_printed!(text, value));
        }

        #[test]
        fn floats_print_as_in_c(
            text in r"%[-+ #0]{0,3}[1-9]{0,2}(\.1?[0-9]?)?[aAeEfFgG]",
            value in prop_oneof![any::<f64>(), (-4096..4096).prop_map(|n| f64::from(n) / 64.0), Just(f64::INFINITY)],
        ) {
            prop_assert_eq!(printed(&text, &[float(&[value])]), c_printed!(text, value));
        }

        #[test]
        fn no_format_prints_without_bound(text in r"[%*.0-9vhldfsc\-]{0,12}", number: i32) {
            let values = [int(32, &[number.into()]), float(&[1e300]), int(8, &[1, 2]), PrintfValue::Pointer(1)];
            prop_assert!(printed(&text, &values).is_none_or(|out| out.len() < 4 * MAX_FIELD));
        }
    }
}
