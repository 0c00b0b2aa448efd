//! The names of this machine's processor and operating system.

use std::process::Command;
use std::{env, fs};

use super::process;

/// With the family and model where there are any, as a cloud gives several generations one name.
pub fn cpu_name() -> String {
    let name = match env::consts::OS {
        "macos" => {
            process::output(Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"])).ok()
        }
        "windows" => env::var("PROCESSOR_IDENTIFIER").ok(),
        _ => fs::read_to_string("/proc/cpuinfo").ok().and_then(|text| from_cpuinfo(&text)),
    };
    name.unwrap_or("unknown".to_owned())
}

fn from_cpuinfo(text: &str) -> Option<String> {
    let field = |wanted: &str| {
        let mut fields = text.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(name, _)| name.trim() == wanted).map(|(_, value)| value.trim())
    };
    match (field("model name"), field("cpu family").zip(field("model"))) {
        (Some(name), Some((family, model))) => {
            Some(format!("{name} (family {family}, model {model})"))
        }
        _ => Some(format!(
            "Arm implementer {}, part {}",
            field("CPU implementer")?,
            field("CPU part")?
        )),
    }
}

pub fn os_name() -> String {
    let release = fs::read_to_string("/etc/os-release").unwrap_or_default();
    let name = release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="));
    name.map_or(env::consts::OS, |name| name.trim_matches('"')).to_owned()
}

#[test]
fn two_generations_with_one_name_are_told_apart() {
    let x86 = "cpu family\t: 25\nmodel\t\t: 1\nmodel name\t: AMD EPYC\n";
    assert_eq!(from_cpuinfo(x86).unwrap(), "AMD EPYC (family 25, model 1)");
    let arm = "CPU implementer\t: 0x41\nCPU part\t: 0xd0c\n";
    assert_eq!(from_cpuinfo(arm).unwrap(), "Arm implementer 0x41, part 0xd0c");
}
