//! `retrylab settings`

use super::ExitStatus;
use super::layout::hanging;
use crate::base::error::Result;
use crate::engine::scenario::{ScopedSetting, Section, Setting};
use crate::os::output::{self, STRONG};

/// List every setting, with its default and its meaning
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab settings
  retrylab settings client.key")]
pub(crate) struct Args {
    /// Only this setting, or this section
    name: Option<String>,
}

impl Args {
    pub(super) fn run(self) -> Result<ExitStatus> {
        let settings = match self.name.as_deref() {
            None => Setting::all().collect(),
            Some(name) => match name.parse::<Section>() {
                Ok(section) => section.settings().collect(),
                Err(_) => vec![ScopedSetting::named(name)?.setting],
            },
        };
        output::print(settings.into_iter().map(entry).collect::<Vec<_>>().join("\n"))?;
        Ok(ExitStatus::Success)
    }
}

fn entry(setting: &Setting) -> String {
    let [help, values] = [setting.help, &format!("Values: {}", setting.values())].map(|text| hanging("    ", text));
    format!("{STRONG}{}{STRONG:#} = {}\n{help}{values}", setting.name, setting.default_value())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::input::Word;
    use crate::engine::scenario::Fault;

    #[test]
    fn the_reference_page_has_every_setting_as_it_is() {
        let row = |setting: &Setting| {
            format!(
                "| `{}` | `{}` | {} | {} |\n",
                setting.name,
                setting.default_value(),
                setting.values(),
                setting.help
            )
        };
        let table = "| Setting | Default | Values | Meaning |\n|---|---|---|---|\n".to_owned();
        // The model's page says what each fault does.
        let chances = Fault::ALL.iter().map(|fault| format!("faults.{}", fault.name())).collect::<Vec<_>>();
        let others = Setting::all().filter(|setting| !chances.iter().any(|name| name == setting.name));
        let table = table + &others.map(row).collect::<String>();
        let page = include_str!("../../docs/settings.md");
        assert!(page.ends_with(&table), "docs/settings.md should end with:\n\n{table}");
    }
}
