//! The little of the Itanium mangling that OpenCL C's built-ins use.

/// Each other scalar type is one letter.
const HALF: &str = "Dh";

/// Splits `_Z3maxff` into `max` and `ff`.
pub fn split_mangled(symbol: &str) -> Option<(&str, &str)> {
    let rest = symbol.strip_prefix("_Z")?;
    let (length, rest) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}

/// The symbol of the overload that has a scalar wherever `symbol` has a vector.
pub fn scalar_form(symbol: &str) -> Option<String> {
    let (name, mut rest) = split_mangled(symbol)?;
    // Only a conversion has its width in its name, as in `convert_int4_sat`.
    let name =
        if name.starts_with("convert_") { &name.replace(|letter: char| letter.is_ascii_digit(), "") } else { name };
    let mut scalar = format!("_Z{}{name}", name.len());
    // `S_` repeats the first vector type, and `S0_` the second. A pointer comes last, so nothing repeats one.
    let mut elements = Vec::new();
    while let Some(letter) = rest.chars().next() {
        let (piece, tail) = if let Some(vector) = rest.strip_prefix("Dv") {
            let element = vector.split_once('_')?.1;
            let (element, tail) = element.split_at_checked(if element.starts_with(HALF) { HALF.len() } else { 1 })?;
            elements.push(element);
            (element, tail)
        } else if let Some(tail) = rest.strip_prefix("S_") {
            (*elements.first()?, tail)
        } else if let Some(tail) = rest.strip_prefix("S0_") {
            (*elements.get(1)?, tail)
        } else {
            rest.split_at(if rest.starts_with("U3AS") { "U3AS".len() } else { letter.len_utf8() })
        };
        scalar += piece;
        rest = tail;
    }
    (!elements.is_empty()).then_some(scalar)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_become_their_elements() {
        for (vector, scalar) in [
            ("_Z4exp2Dv16_f", Some("_Z4exp2f")),
            ("_Z5clampDv4_fff", Some("_Z5clampfff")),
            ("_Z6remquoDv2_dS_PU3AS1Dv2_i", Some("_Z6remquoddPU3AS1i")),
            ("_Z6sincosDv3_fPU3AS3S_", Some("_Z6sincosfPU3AS3f")),
            ("_Z19convert_uchar16_satDv16_i", Some("_Z17convert_uchar_sati")),
            ("_Z5ldexpDv4_DhDv4_i", Some("_Z5ldexpDhi")),
            ("_Z3expf", None),
            ("_Z99expDv4_f", None),
            ("printf", None),
        ] {
            assert_eq!(scalar_form(vector).as_deref(), scalar, "{vector}");
        }
    }
}
