//! The format of program binaries, which `docs/binaries.md` describes and every later version must read.
//!
//! A binary holds sources rather than code. So any later compiler can build it, and one made by hand can do nothing
//! that a source could not.

#![forbid(unsafe_code)]

use super::front::Sources;

const MAGIC: &[u8; 8] = b"jocl-rs\0";
const VERSION: u64 = 1;
const KINDS: [ProgramKind; 3] = [ProgramKind::Object, ProgramKind::Library, ProgramKind::Executable];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramKind {
    Object,
    Library,
    Executable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BinaryError {
    #[error("the program binary was not made by jocl-rs")]
    Foreign,
    #[error("the program binary has format version {0}, and this jocl-rs reads {VERSION}")]
    OtherVersion(u64),
    #[error("the program binary is damaged or incomplete")]
    Damaged,
}

pub fn encode(kind: ProgramKind, units: &[&Sources]) -> Vec<u8> {
    let mut writer = Writer(MAGIC.to_vec());
    writer.number(VERSION);
    writer.number(KINDS.iter().position(|&known| known == kind).expect("every kind is listed") as u64);
    writer.number(units.len() as u64);
    for unit in units {
        writer.bytes(&unit.options);
        writer.bytes(&unit.main);
        writer.number(unit.included.len() as u64);
        for (path, contents) in &unit.included {
            writer.bytes(path);
            writer.bytes(contents);
        }
    }
    let checksum = crc32fast::hash(&writer.0);
    [&writer.0[..], &checksum.to_le_bytes()].concat()
}

pub fn decode(binary: &[u8]) -> Result<(ProgramKind, Vec<Sources>), BinaryError> {
    let mut reader = Reader(binary.strip_prefix(MAGIC).ok_or(BinaryError::Foreign)?);
    let version = reader.number().ok_or(BinaryError::Damaged)?;
    if version != VERSION {
        return Err(BinaryError::OtherVersion(version));
    }
    let (body, checksum) = reader.0.split_last_chunk().ok_or(BinaryError::Damaged)?;
    if crc32fast::hash(&binary[..binary.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
        return Err(BinaryError::Damaged);
    }
    Reader(body).program().ok_or(BinaryError::Damaged)
}

struct Writer(Vec<u8>);

impl Writer {
    fn number(&mut self, number: u64) {
        self.0.extend(number.to_le_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.0.extend(bytes);
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn number(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?))
    }

    fn bytes(&mut self) -> Option<Vec<u8>> {
        let length = self.number()?;
        Some(self.0.split_off(..length as usize)?.to_vec())
    }

    fn unit(&mut self) -> Option<Sources> {
        let (options, main) = (self.bytes()?, self.bytes()?);
        let included = (0..self.number()?).map(|_| Some((self.bytes()?, self.bytes()?))).collect::<Option<_>>()?;
        Some(Sources { options, main, included })
    }

    fn program(mut self) -> Option<(ProgramKind, Vec<Sources>)> {
        let kind = *KINDS.get(self.number()? as usize)?;
        let units = (0..self.number()?).map(|_| self.unit()).collect::<Option<_>>()?;
        self.0.is_empty().then_some((kind, units))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    fn programs() -> impl Strategy<Value = (ProgramKind, Vec<Sources>)> {
        let text = || vec(any::<u8>(), 0..20);
        let unit = (text(), text(), btree_map(text(), text(), 0..3));
        (select(&KINDS), vec(unit.prop_map(|(options, main, included)| Sources { options, main, included }), 0..3))
    }

    fn encoded((kind, units): &(ProgramKind, Vec<Sources>)) -> Vec<u8> {
        encode(*kind, &units.iter().collect::<Vec<_>>())
    }

    proptest! {
        #[test]
        fn a_binary_reads_back(program in programs()) {
            prop_assert_eq!(decode(&encoded(&program)), Ok(program));
        }

        #[test]
        fn damage_is_noticed(program in programs(), place: Index, flip in 1..=255u8) {
            let mut binary = encoded(&program);
            let place = place.index(binary.len());
            prop_assert!(decode(&binary[..place]).is_err());
            prop_assert!(decode(&[&binary[..], &[flip]].concat()).is_err());
            binary[place] ^= flip;
            prop_assert!(decode(&binary).is_err());
        }

        #[test]
        fn damage_under_a_right_checksum_shows(program in programs(), place: Index, flip in 1..=255u8) {
            let mut binary = encoded(&program);
            binary.truncate(binary.len() - 4);
            *place.get_mut(&mut binary) ^= flip;
            binary.extend(crc32fast::hash(&binary).to_le_bytes());
            prop_assert_ne!(decode(&binary), Ok(program));
        }
    }
}
