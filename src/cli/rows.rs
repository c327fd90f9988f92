//! What `check` and `sweep` share: two sides, or a result for each combination of `--vary`.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::flags::source::{self, ChangeFlags, Versus};
use super::layout::paragraph;
use crate::base::csv;
use crate::base::error::{Error, Result};
use crate::base::text::{clip, listed};
use crate::engine::analysis::Combination;
use crate::engine::scenario::{Scenario, Side, Sides, Source};
use crate::engine::trace::JSON_FORMAT;
use crate::os::output::{self, STRONG};

#[derive(clap::Args)]
pub(crate) struct RowArgs {
    /// Give a row for each of these values, as in client.key=per-attempt,per-call. A + joins the items of a list
    #[arg(long, value_name = "NAME=A,B")]
    pub vary: Vec<String>,
    /// Print the result as JSON
    #[arg(long, conflicts_with = "csv")]
    pub json: bool,
    /// Print the result as CSV
    #[arg(long)]
    pub csv: bool,
}

/// A row of CSV: each column's name, with its cell.
pub(crate) type Columns = Vec<(String, String)>;

/// Never empty.
pub(crate) struct Rows<T>(pub Vec<(Combination, T)>);

impl RowArgs {
    /// The scenario, and its side B if `--versus` or a trace of two runs gives it one.
    pub(crate) fn open(
        &self,
        argument: &Path,
        changes: &ChangeFlags,
        versus: &Versus,
    ) -> Result<(Source, Sides<Scenario>)> {
        if self.vary.is_empty() {
            return source::open_sides(argument, changes, versus);
        }
        if !versus.is_empty() {
            return Err(Error::new("--versus and --vary do not mix: vary that setting too"));
        }
        if versus.has_labels() {
            return Err(Error::new("--labels names sides, and --vary has none"));
        }
        let source = source::open_scenario(argument)?;
        let scenario = changes.apply(&versus.attach(&source.scenario)?)?;
        Ok((source, Sides::one(scenario)))
    }

    /// Also warns of what has no effect in any of them.
    pub(crate) fn combinations(&self, scenario: &Scenario) -> Result<Vec<Combination>> {
        let combinations = Combination::all(&self.vary, scenario).map_err(|error| error.during("--vary"))?;
        let warnings = combinations.iter().map(|combination| combination.applied_to(scenario).warnings());
        let common = warnings.reduce(|common, more| common.into_iter().filter(|one| more.contains(one)).collect());
        common.into_iter().flatten().for_each(output::warn);
        Ok(combinations)
    }
}

impl<T: Send> Rows<T> {
    pub(crate) fn compute(
        scenario: &Scenario,
        combinations: Vec<Combination>,
        work: impl Fn(&Scenario) -> Result<T> + Sync,
    ) -> Result<Self> {
        let row = |combination: Combination| match work(&combination.applied_to(scenario)) {
            Ok(result) => Ok((combination, result)),
            Err(error) => Err(combination.0.iter().rev().fold(error, Error::during)),
        };
        combinations.into_par_iter().map(row).collect::<Result<_>>().map(Self)
    }
}

impl<T> Rows<T> {
    /// The one result, if nothing was varied.
    pub(crate) fn unvaried(&self) -> Option<&T> {
        self.0.first().filter(|(combination, _)| combination.0.is_empty()).map(|(_, result)| result)
    }

    pub(crate) fn results(&self) -> impl Iterator<Item = &T> + Clone {
        self.0.iter().map(|(_, result)| result)
    }

    /// The varied settings' names, and then these.
    pub(crate) fn heading(&self, others: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
        let names = settings(&self.0[0].0).map(|(name, _)| name);
        names.chain(others.into_iter().map(|name| name.to_string())).collect()
    }

    /// For each row the varied settings' values, and then its result's cells.
    pub(crate) fn cells(&self, of: impl Fn(&T) -> Vec<String>) -> impl Iterator<Item = Vec<String>> {
        self.0.iter().map(move |(varied, result)| settings(varied).map(|(_, value)| value).chain(of(result)).collect())
    }

    pub(crate) fn print_csv(&self, of: impl Fn(&T) -> Columns) -> Result<()> {
        print_csv(
            self.0.iter().map(|(combination, result)| settings(combination).chain(of(result)).collect()).collect(),
        )
    }

    /// The one result as itself, or `{"format": 1, "rows": […]}` with each row's `settings` added.
    pub(crate) fn print_json<S: Serialize>(&self, summarise: impl Fn(&T) -> S) -> Result<()> {
        #[derive(Serialize)]
        struct Table<S> {
            format: u32,
            rows: Vec<Row<S>>,
        }
        #[derive(Serialize)]
        struct Row<S> {
            settings: BTreeMap<String, String>,
            #[serde(flatten)]
            summary: S,
        }
        if let Some(result) = self.unvaried() {
            return output::print_json(&summarise(result));
        }
        let rows = self
            .0
            .iter()
            .map(|(combination, result)| Row { settings: settings(combination).collect(), summary: summarise(result) });
        output::print_json(&Table { format: JSON_FORMAT, rows: rows.collect() })
    }
}

fn settings(combination: &Combination) -> impl Iterator<Item = (String, String)> {
    combination.0.iter().map(|assignment| (assignment.scoped().to_string(), assignment.value().to_owned()))
}

/// A row for each side. Only a pair has a column that names it.
pub(crate) fn print_csv_sides(sides: Sides<Columns>) -> Result<()> {
    let name = |side: Side| sides.is_pair().then(|| ("side".to_owned(), side.to_string()));
    print_csv(sides.iter().map(|(side, row)| name(side).into_iter().chain(row.clone()).collect()).collect())
}

/// There is at least one row, and all have the same columns.
fn print_csv(rows: Vec<Columns>) -> Result<()> {
    let heading = csv::rows([rows[0].iter().map(|(name, _)| name)]);
    output::print_bytes(&[heading, csv::rows(rows.iter().map(|row| row.iter().map(|(_, cell)| cell)))].concat())
}

/// A line for each side, with the settings in which it differs.
pub(crate) fn differences(scenarios: Sides<&Scenario>) -> String {
    let Some(b) = scenarios.b else { return String::new() };
    let side = |side: Side, this: &Scenario, other: &Scenario| {
        let program = this.program.iter().filter(|_| this.program != other.program).map(|it| clip(it.name(), 60));
        let settings = this.settings_changed_from(other).into_iter().filter(|it| !it.setting.is_label());
        let changes: Vec<_> = program.chain(settings.map(|it| it.to_string())).collect();
        let label =
            this.settings.names.side.as_ref().map(|label| format!(" · {}", clip(label, 40))).unwrap_or_default();
        match changes.as_slice() {
            [] => String::new(),
            changes => paragraph(&format!("{STRONG}{side}{label}{STRONG:#}: {}", listed(changes, "and"))),
        }
    };
    side(Side::A, scenarios.a, b) + &side(Side::B, b, scenarios.a)
}
