//! The settings: `JOCL_RS_<NAME>` variables, overridden by [`set`].
//!
//! Those of [`FixedSettings`] are fixed by the first call of [`fixed`] or [`start`], which also starts logging. The
//! rest may change at any time.

#![forbid(unsafe_code)]

use super::logger;
use crate::abi::Safety;
use crate::jit::{self, Acceptance, Filter};
use crate::sys::sync::{LazyLock, Mutex};
use crate::sys::{folders, fork};
use itertools::Itertools;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

pub const NAMES: [&str; 13] = [
    "platforms",
    "safety",
    "checks",
    "accept",
    "without_device",
    "timeout_ms",
    "device_type",
    "opencl",
    "threads",
    "cpu",
    "tuning",
    "cache_dir",
    "log",
];

const VARIABLE_PREFIX: &str = "JOCL_RS_";
const MAX_THREADS: u32 = 4096;
const PLATFORMS: [(&str, Platforms); 3] =
    [("all", Platforms::All), ("builtin", Platforms::Builtin), ("system", Platforms::System)];
const SAFETIES: [(&str, Safety); 4] =
    [("guard", Safety::Guard), ("strict", Safety::Strict), ("sanitize", Safety::Sanitize), ("off", Safety::Off)];
/// The runtime acts on the second and the third. The others are for the JUnit extension and rule.
const CHECKS: [&str; 4] = ["bounds", "races", "uninitialised", "leaks"];
/// Whether the JUnit extension and rule skip a test where the library doesn't load. Here it is only checked.
const SKIPS: [(&str, bool); 2] = [("fail", false), ("skip", true)];
const DEVICE_TYPES: [(&str, DeviceType); 2] = [("cpu", DeviceType::Cpu), ("gpu", DeviceType::Gpu)];
const VERSIONS: [(&str, Version); 2] = [("1.2", Version::V1_2), ("3.0", Version::V3_0)];
const TUNINGS: [(&str, Tuning); 2] = [("background", Tuning::Background), ("off", Tuning::Off)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platforms {
    All,
    Builtin,
    System,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceType {
    Cpu,
    Gpu,
}

/// Of OpenCL, as the device reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    V1_2,
    V3_0,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tuning {
    Background,
    /// Each launch waits for one fixed, optimised variant.
    Off,
}

/// The settings that can't change once the runtime has started.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FixedSettings {
    pub platforms: Platforms,
    pub device_type: DeviceType,
    pub opencl: Version,
    pub threads: usize,
    /// `None` is the host's.
    pub cpu: Option<String>,
    pub tuning: Tuning,
    /// `None` keeps nothing on disk.
    pub cache_dir: Option<PathBuf>,
    pub log: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingError {
    #[error("there is no setting {name:?}; valid names: {}", NAMES.join(", "))]
    Unknown { name: String },
    #[error("the setting {name} can't be {value:?}; valid values: {valid}")]
    Invalid { name: String, value: String, valid: String },
    #[error("the setting cpu can't be {value:?}: {cause}")]
    UnusableCpu { value: String, cause: jit::CpuError },
    #[error("the value is not UTF-8")]
    NotUtf8,
    #[error("the setting {name} can't change once jocl-rs has started")]
    AlreadyFixed { name: String },
    /// Each with the name of its environment variable.
    #[error("{}", .0.iter().map(|(variable, cause)| format!("{variable}: {cause}")).collect::<Vec<_>>().join("; "))]
    InVariables(Vec<(String, SettingError)>),
}

#[derive(Clone, Debug)]
struct Settings {
    fixed: FixedSettings,
    safety: Safety,
    /// `None` leaves the choice to `safety`.
    checks: Option<Vec<&'static str>>,
    accepted: Vec<Acceptance>,
    skips_without_device: bool,
    /// 0 is no limit.
    timeout_ms: u32,
    /// Each bad variable with its fault, until [`set`] overrides its setting.
    faults: Vec<(String, SettingError)>,
}

/// Locked only while forks are held off.
static CURRENT: LazyLock<Mutex<Settings>> = LazyLock::new(|| {
    let settings = Settings::from_variables(std::env::vars_os());
    settings.publish();
    Mutex::new(settings)
});
static FIXED: OnceLock<FixedSettings> = OnceLock::new();
// Copies that an enqueue reads without a lock.
static SAFETY_INDEX: AtomicU8 = AtomicU8::new(0);
static TIMEOUT_MS: AtomicU32 = AtomicU32::new(0);

/// Overrides a setting. On an error, which names the valid choices, nothing changes.
pub fn set(name: &str, value: &str) -> Result<(), SettingError> {
    let _hold = fork::hold_off();
    let mut current = CURRENT.lock();
    let mut changed = current.clone();
    changed.assign(name, value)?;
    if FIXED.get().is_some_and(|fixed| *fixed != changed.fixed) {
        return Err(SettingError::AlreadyFixed { name: name.into() });
    }
    changed.faults.retain(|(variable, _)| setting_of(variable).as_deref() != Some(name));
    changed.publish();
    *current = changed;
    Ok(())
}

/// Gives the settings that may change their values from the environment again, for a new user of this runtime.
pub fn reset_changeable() {
    let _hold = fork::hold_off();
    if let Some(fixed) = FIXED.get() {
        let fresh = Settings { fixed: fixed.clone(), ..Settings::from_variables(std::env::vars_os()) };
        fresh.publish();
        *CURRENT.lock() = fresh;
    }
}

/// A setting's value, spelled as [`set`] takes it.
pub fn get(name: &str) -> Result<String, SettingError> {
    let _hold = fork::hold_off();
    CURRENT.lock().spell(name)
}

/// Fixes the settings, and fails if a variable that [`set`] did not override is mistyped.
pub fn start() -> Result<&'static FixedSettings, SettingError> {
    let _hold = fork::hold_off();
    let fixed = fixed();
    let faults = CURRENT.lock().faults.clone();
    if faults.is_empty() { Ok(fixed) } else { Err(SettingError::InVariables(faults)) }
}

pub fn fixed() -> &'static FixedSettings {
    FIXED.get().unwrap_or_else(|| {
        let _hold = fork::hold_off();
        let current = CURRENT.lock();
        FIXED.get_or_init(|| {
            logger::start(&current.fixed.log);
            current.fixed.clone()
        })
    })
}

pub fn safety() -> Safety {
    let _published = &*CURRENT;
    SAFETIES[usize::from(SAFETY_INDEX.load(Relaxed))].1
}

/// What the sanitizer is not to report.
pub fn filter() -> Filter {
    let _hold = fork::hold_off();
    let Settings { checks, accepted, .. } = &*CURRENT.lock();
    let lacks = |check| checks.as_ref().is_some_and(|checks| !checks.contains(&check));
    Filter { ignores_races: lacks("races"), ignores_uninitialised: lacks("uninitialised"), accepted: accepted.clone() }
}

pub fn timeout() -> Option<Duration> {
    let _published = &*CURRENT;
    Some(Duration::from_millis(TIMEOUT_MS.load(Relaxed).into())).filter(|limit| !limit.is_zero())
}

impl Settings {
    fn from_variables(variables: impl Iterator<Item = (OsString, OsString)>) -> Settings {
        let fixed = FixedSettings {
            platforms: Platforms::All,
            device_type: DeviceType::Cpu,
            opencl: Version::V1_2,
            // Follows both the affinity mask and the cgroup's quota.
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            cpu: None,
            tuning: Tuning::Background,
            cache_dir: folders::default_cache(),
            log: "warn".into(),
        };
        let (checks, accepted, skips_without_device, timeout_ms, faults) = Default::default();
        let mut settings =
            Settings { fixed, safety: Safety::Guard, checks, accepted, skips_without_device, timeout_ms, faults };
        for (variable, value) in variables {
            let variable = variable.to_string_lossy();
            let Some(name) = setting_of(&variable) else { continue };
            let assigned = match value.to_str() {
                Some("") => Ok(()),
                Some(value) => settings.assign(&name, value),
                None => Err(SettingError::NotUtf8),
            };
            if let Err(cause) = assigned {
                settings.faults.push((variable.into(), cause));
            }
        }
        settings
    }

    fn assign(&mut self, name: &str, value: &str) -> Result<(), SettingError> {
        let invalid =
            |valid: &str| SettingError::Invalid { name: name.into(), value: value.into(), valid: valid.into() };
        match name {
            "platforms" => self.fixed.platforms = choose(&PLATFORMS, value, invalid)?,
            "safety" => self.safety = choose(&SAFETIES, value, invalid)?,
            "checks" if value == "default" => self.checks = None,
            "checks" => {
                let checks = list(value, |word| CHECKS.into_iter().find(|&check| check == word));
                self.checks =
                    Some(checks.ok_or_else(|| invalid(&format!("default, none, a list of {}", CHECKS.join(", "))))?)
            }
            "accept" => {
                self.accepted =
                    list(value, acceptance).ok_or_else(|| invalid("none, a list of KERNEL and KERNEL:LINE"))?
            }
            "without_device" => self.skips_without_device = choose(&SKIPS, value, invalid)?,
            "timeout_ms" if value == "none" => self.timeout_ms = 0,
            "timeout_ms" => self.timeout_ms = count(value, u32::MAX, |valid| invalid(&format!("none, {valid}")))?,
            "device_type" => self.fixed.device_type = choose(&DEVICE_TYPES, value, invalid)?,
            "opencl" => self.fixed.opencl = choose(&VERSIONS, value, invalid)?,
            "threads" => self.fixed.threads = count(value, MAX_THREADS, invalid)? as usize,
            "cpu" if value == "host" => self.fixed.cpu = None,
            "cpu" => {
                jit::check_cpu(value).map_err(|cause| SettingError::UnusableCpu { value: value.into(), cause })?;
                self.fixed.cpu = Some(value.into());
            }
            "tuning" => self.fixed.tuning = choose(&TUNINGS, value, invalid)?,
            "cache_dir" if value == "off" => self.fixed.cache_dir = None,
            "cache_dir" => {
                let path = std::path::absolute(value).map_err(|_| invalid("off, a directory's path"))?;
                self.fixed.cache_dir = Some(path);
            }
            "log" if value.split(',').all(is_log_directive) => self.fixed.log = value.into(),
            "log" => return Err(invalid("off, error, warn, info, debug, trace, <module>=<level>")),
            _ => return Err(SettingError::Unknown { name: name.into() }),
        }
        Ok(())
    }

    fn spell(&self, name: &str) -> Result<String, SettingError> {
        let fixed = &self.fixed;
        Ok(match name {
            "platforms" => PLATFORMS[position(&PLATFORMS, fixed.platforms)].0.into(),
            "safety" => SAFETIES[position(&SAFETIES, self.safety)].0.into(),
            "checks" => self.checks.as_ref().map_or("default".into(), |checks| spell_list(checks.iter())),
            "accept" => spell_list(self.accepted.iter().map(|Acceptance { kernel, line }| {
                line.map_or_else(|| kernel.clone(), |line| format!("{kernel}:{line}"))
            })),
            "without_device" => SKIPS[position(&SKIPS, self.skips_without_device)].0.into(),
            "timeout_ms" if self.timeout_ms == 0 => "none".into(),
            "timeout_ms" => self.timeout_ms.to_string(),
            "device_type" => DEVICE_TYPES[position(&DEVICE_TYPES, fixed.device_type)].0.into(),
            "opencl" => VERSIONS[position(&VERSIONS, fixed.opencl)].0.into(),
            "threads" => fixed.threads.to_string(),
            "cpu" => fixed.cpu.as_deref().unwrap_or("host").into(),
            "tuning" => TUNINGS[position(&TUNINGS, fixed.tuning)].0.into(),
            "cache_dir" => fixed.cache_dir.as_ref().map_or("off".into(), |path| path.display().to_string()),
            "log" => fixed.log.clone(),
            _ => return Err(SettingError::Unknown { name: name.into() }),
        })
    }

    fn publish(&self) {
        SAFETY_INDEX.store(position(&SAFETIES, self.safety) as u8, Relaxed);
        TIMEOUT_MS.store(self.timeout_ms, Relaxed);
    }
}

fn setting_of(variable: &str) -> Option<String> {
    variable.strip_prefix(VARIABLE_PREFIX).map(str::to_ascii_lowercase)
}

/// `invalid` makes the error, from the list of valid values.
fn choose<T: Copy>(
    choices: &[(&str, T)],
    value: &str,
    invalid: impl Fn(&str) -> SettingError,
) -> Result<T, SettingError> {
    let chosen = choices.iter().find(|(word, _)| *word == value).map(|&(_, choice)| choice);
    chosen.ok_or_else(|| invalid(&choices.iter().map(|&(word, _)| word).collect::<Vec<_>>().join(", ")))
}

fn position<T: PartialEq>(choices: &[(&str, T)], chosen: T) -> usize {
    choices.iter().position(|(_, choice)| *choice == chosen).expect("every value has a word")
}

/// `invalid` makes the error, from the range of valid values.
fn count(value: &str, max: u32, invalid: impl Fn(&str) -> SettingError) -> Result<u32, SettingError> {
    value.parse().ok().filter(|count| (1..=max).contains(count)).ok_or_else(|| invalid(&format!("1 to {max}")))
}

/// Items between commas, or `none`.
fn list<T>(value: &str, parse: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    value.split(',').filter(|_| value != "none").map(|item| parse(item.trim())).collect()
}

fn spell_list(mut items: impl ExactSizeIterator<Item: Display>) -> String {
    if items.len() == 0 { "none".into() } else { items.join(",") }
}

fn acceptance(item: &str) -> Option<Acceptance> {
    let (kernel, line) = match item.split_once(':') {
        Some((kernel, line)) => (kernel, Some(line.parse().ok()?)),
        None => (item, None),
    };
    let is_name = !kernel.is_empty() && kernel.chars().all(|it| it.is_alphanumeric() || "_$".contains(it));
    is_name.then(|| Acceptance { kernel: kernel.into(), line })
}

/// Stricter than `env_logger`, which would take a mistyped level for a module's name.
fn is_log_directive(directive: &str) -> bool {
    let level = directive.split_once('=').map_or(directive, |(_, level)| level);
    level.trim().parse::<log::LevelFilter>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from(variables: &[(&str, &str)]) -> Settings {
        Settings::from_variables(variables.iter().map(|&(name, value)| (name.into(), value.into())))
    }

    #[test]
    fn values_read_back_as_they_were_given() {
        let values = [
            "system",
            "strict",
            "bounds,leaks",
            "blur:4,sum",
            "skip",
            "250",
            "gpu",
            "3.0",
            "3",
            "host",
            "off",
            "/a b/é",
            "warn,jocl_rs::api=debug",
        ];
        let mut settings = from(&[]);
        for (name, value) in NAMES.into_iter().zip(values) {
            settings.assign(name, value).unwrap();
            assert_eq!(settings.spell(name).unwrap(), value);
        }
    }

    #[test]
    fn mistakes_list_the_valid_choices() {
        for (name, value, hint) in [
            ("checks", "bounds,race", "default, none, a list of bounds, races, uninitialised, leaks"),
            ("accept", "blur:first", "none, a list of KERNEL and KERNEL:LINE"),
            ("safety", "gaurd", "guard, strict, sanitize, off"),
            ("saftey", "guard", "platforms, safety, checks, accept, without_device"),
            ("opencl", "2.0", "1.2, 3.0"),
            ("tuning", "on", "background, off"),
            ("threads", "0", "1 to 4096"),
            ("timeout_ms", "1s", "none, 1 to"),
            ("log", "verbose", "warn, info"),
        ] {
            let error = from(&[]).assign(name, value).unwrap_err().to_string();
            assert!(error.contains(hint), "{error}");
        }
    }

    #[test]
    fn only_our_variables_count_and_an_empty_one_is_unset() {
        let settings = from(&[("JOCL_RS_SAFETY", "off"), ("JOCL_RS_LOG", ""), ("JOCL_RS_THREAD", "2"), ("LOG", "x")]);
        assert_eq!((settings.safety, settings.fixed.log.as_str()), (Safety::Off, "warn"));
        assert_eq!(settings.faults.len(), 1, "{:?}", settings.faults);
        let message = SettingError::InVariables(settings.faults).to_string();
        assert!(message.starts_with("JOCL_RS_THREAD: there is no setting"), "{message}");
    }
}
