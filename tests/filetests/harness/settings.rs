//! The `//!` lines, which say what a file's kernel is compiled for.

use jocl_rs::abi::{Argument, MemoryView, NdRange, ParameterKind, Safety, argument_offsets};
use jocl_rs::compiler::{Choice, Kernel, Spec, SpecializationConstant, Speculation, Stage, Target, local_size};
use libtest_mimic::Failed;

pub struct Settings<'a> {
    pub stage: Stage,
    pub options: String,
    cpu: &'a str,
    range: NdRange,
    safety: Safety,
    choice: Choice,
    has_timeout: bool,
    buffers_overlap: bool,
    /// Arguments by name.
    specialized: Vec<(&'a str, u64)>,
}

impl<'a> Settings<'a> {
    pub fn parse(source: &'a str) -> Result<Settings<'a>, Failed> {
        let mut lines = source.lines().filter_map(|line| line.trim_end().strip_prefix("//! "));
        let name = lines.next().and_then(|line| line.strip_prefix("stage ")).ok_or("the stage must come first")?;
        let mut settings = Settings {
            stage: Stage::ALL.into_iter().find(|stage| stage.to_string() == name).ok_or("no such stage")?,
            options: String::new(),
            cpu: "haswell",
            range: NdRange { dimensions: 1, offset: [0; 3], global: [65536, 1, 1], local: None },
            safety: Safety::Guard,
            choice: Choice::default(),
            has_timeout: false,
            buffers_overlap: false,
            specialized: Vec::new(),
        };
        lines.try_for_each(|line| settings.apply(line))?;
        Ok(settings)
    }

    fn apply(&mut self, line: &'a str) -> Result<(), Failed> {
        match &line.split_whitespace().collect::<Vec<_>>()[..] {
            ["options", options @ ..] => self.options = options.join(" "),
            ["cpu", name] => self.cpu = name,
            ["global", sizes @ ..] => {
                (self.range.global, self.range.dimensions) = (parse_sizes(sizes)?, sizes.len() as u32)
            }
            ["local", sizes @ ..] => self.range.local = Some(parse_sizes(sizes)?),
            ["safety", "strict"] => self.safety = Safety::Strict,
            ["safety", "sanitize"] => self.safety = Safety::Sanitize,
            ["safety", "off"] => self.safety = Safety::Off,
            ["timeout"] => self.has_timeout = true,
            ["buffers", "overlap"] => self.buffers_overlap = true,
            ["lanes", count] => self.choice.lanes = Some(count.parse()?),
            ["speculation", "always"] => self.choice.speculation = Speculation::Always,
            ["speculation", "if", "it", "pays"] => self.choice.speculation = Speculation::WhereItPays,
            ["specialize", name, value] => self.specialized.push((name, value.parse()?)),
            _ => return Err(format!("no such setting: {line}").into()),
        }
        Ok(())
    }

    pub fn request_for(&self, kernel: &Kernel) -> Result<(Spec, Choice, Target), Failed> {
        let parameters = &kernel.signature.parameters;
        let buffer = |index: usize| {
            let address = if self.buffers_overlap { 0 } else { index };
            Argument::Buffer(MemoryView { address, size: 1, read_only: false })
        };
        let arguments: Vec<Argument> = (0..parameters.len()).map(buffer).collect();
        let local = local_size(kernel.usage, &self.range);
        let spec = Spec::new(kernel, &self.range, local, &arguments, self.safety, self.has_timeout);

        let mut choice = self.choice.clone();
        for &(name, value) in &self.specialized {
            let index = parameters.iter().position(|it| it.name == name).ok_or("no such argument")?;
            let ParameterKind::Value { size } = parameters[index].kind else { return Err("no scalar".into()) };
            let offset = argument_offsets(&kernel.signature)[index];
            choice.constants.push(SpecializationConstant { offset, bytes: size as u64, value });
        }
        Ok((spec, choice, Target::unchecked(self.cpu)?))
    }
}

fn parse_sizes(words: &[&str]) -> Result<[usize; 3], Failed> {
    let mut sizes = [1; 3];
    for (size, word) in sizes.iter_mut().zip(words) {
        *size = word.parse()?;
    }
    Ok(sizes)
}
