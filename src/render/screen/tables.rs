//! Tables as lines of text: in boxes if there is room, or else under rules, on a line each, or all on one line.

use std::ops::Range;

use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::{cut, width};
use crate::view::{Table, TableRow, TableSize};

/// A longer table shows its last rows.
const MAX_ROWS: usize = 8;
/// How much wider than their rows the tables that stand abreast may grow.
const MAX_SLACK: usize = 48;
const NARROWEST: usize = 18;

#[derive(Clone, Copy)]
struct Form {
    is_boxed: bool,
    width: fn(TableSize) -> usize,
}

/// From the best. Whole words matter more than a box.
const FORMS: [Form; 4] = [
    Form { is_boxed: true, width: |size| size.full_width },
    Form { is_boxed: false, width: |size| size.full_width },
    Form { is_boxed: true, width: |size| size.brief_width },
    Form { is_boxed: false, width: |size| size.brief_width },
];

/// The lines that give each table a line, that show every row in brief, and that show it at ease.
pub(super) fn table_heights(sizes: &[TableSize], columns: usize) -> [usize; 3] {
    [sizes.len(), FORMS[3].height(sizes, columns), FORMS[0].height(sizes, columns)]
}

/// The form depends only on the tables' sizes, so it stays the same while a run plays.
pub(crate) fn table_lines(tables: &[Table], columns: usize, room: usize) -> Vec<Phrase> {
    let sizes: Vec<_> = tables.iter().map(|table| table.size).collect();
    let lines = match FORMS.into_iter().find(|form| form.height(&sizes, columns) <= room) {
        Some(form) => {
            form.bands(&sizes, columns).into_iter().flat_map(|it| form.band(&tables[it], columns, MAX_ROWS)).collect()
        }
        None if room > 3 && columns >= NARROWEST * tables.len() => FORMS[3].band(tables, columns, room - 1),
        None => shelves(tables, columns, room),
    };
    lines.into_iter().map(|line: Phrase| line.cut(columns)).collect()
}

/// Each table on a line of its own if there are so many, or else several to a line.
pub(super) fn shelves(tables: &[Table], columns: usize, room: usize) -> Vec<Phrase> {
    let (each, indent) = match room {
        0 => return Vec::new(),
        _ if tables.len() <= room => (1, tables.iter().map(|table| width(name(table))).fold(0, usize::max)),
        _ if shelf(tables, 0, usize::MAX).width() <= columns * 3 / 2 => (tables.len(), 0),
        _ => (tables.len().div_ceil(room), 0),
    };
    tables.chunks(each).map(|tables| shelf(tables, indent, columns)).collect()
}

impl Form {
    /// What a table takes beside its rows, with the gap after it.
    fn margin(self) -> usize {
        if self.is_boxed { 4 } else { 2 }
    }

    fn outer_width(self, size: TableSize) -> usize {
        (self.width)(size) + self.margin()
    }

    /// The tables that stand abreast, from the top.
    fn bands(self, sizes: &[TableSize], columns: usize) -> Vec<Range<usize>> {
        let (mut bands, mut taken) = (Vec::<Range<usize>>::new(), 0);
        for (index, size) in sizes.iter().enumerate() {
            taken += self.outer_width(*size);
            match bands.last_mut() {
                Some(band) if taken <= columns => band.end += 1,
                _ => {
                    bands.push(index..index + 1);
                    taken = self.outer_width(*size);
                }
            }
        }
        bands
    }

    fn height(self, sizes: &[TableSize], columns: usize) -> usize {
        let height = |band: Range<usize>| rows(sizes[band].iter().copied()) + 1 + usize::from(self.is_boxed);
        self.bands(sizes, columns).into_iter().map(height).sum()
    }

    /// Tables that are too wide together get equal shares.
    fn band(self, band: &[Table], columns: usize, most_rows: usize) -> Vec<Phrase> {
        let spare = columns.checked_sub(band.iter().map(|table| self.outer_width(table.size)).sum());
        let rows = rows(band.iter().map(|table| table.size)).min(most_rows);
        let mut lines = vec![Phrase::default(); rows + 1 + usize::from(self.is_boxed)];
        for (index, table) in band.iter().enumerate() {
            let outer = spare.map_or(columns / band.len(), |spare| {
                self.outer_width(table.size) + (spare + index).min(MAX_SLACK) / band.len()
            });
            let inside = outer.saturating_sub(self.margin());
            for (line, part) in lines.iter_mut().zip(self.table(table, inside, rows)) {
                *line = std::mem::take(line).and(part);
            }
        }
        lines
    }

    fn table(self, table: &Table, inside: usize, height: usize) -> Vec<Phrase> {
        let faint = |text: &str| Phrase::new(Tone::Faint, text);
        let edged = |[left, right]: [&str; 2], middle: Phrase| match self.is_boxed {
            true => faint(left).and(middle).and(faint(right)),
            false => middle.then(Tone::Plain, "  "),
        };
        let name = Phrase::plain(format!("{} ", table.name)).cut(inside);
        let rule = faint(&"─".repeat(inside - name.width()));
        let hidden = if table.rows.len() > height { table.rows.len() + 1 - height } else { 0 };
        let earlier = (hidden > 0).then(|| faint("⋮ earlier rows"));
        let fitted = |row: &TableRow| {
            let mut wordings = (0..TableRow::WORDINGS).map(|wording| row.signed(wording));
            wordings.find(|it| it.width() <= inside).unwrap_or_else(|| row.signed(TableRow::WORDINGS))
        };
        let rows = earlier.into_iter().chain(table.rows[hidden..].iter().map(fitted));
        let rows = rows.chain(std::iter::repeat(Phrase::default())).take(height);
        let mut lines = vec![edged(["╭ ", "─╮"], name.and(rule))];
        lines.extend(rows.map(|row| edged(["│ ", " │"], row.padded(inside))));
        lines.push(edged(["╰─", "─╯"], faint(&"─".repeat(inside))));
        lines
    }
}

fn rows(band: impl Iterator<Item = TableSize>) -> usize {
    band.map(|size| size.rows).fold(1, usize::max).min(MAX_ROWS)
}

/// The first word of its name.
fn name(table: &Table) -> &str {
    table.name.split(' ').next().unwrap_or_default()
}

/// Tables on one line. If even the keys do not fit, the earliest rows give way.
fn shelf(tables: &[Table], indent: usize, columns: usize) -> Phrase {
    let line = |wording: usize, most_rows: usize| {
        let table = |table: &Table| {
            let hidden = table.rows.len().saturating_sub(most_rows);
            let more = (hidden > 0).then(|| Phrase::new(Tone::Faint, format!("+{hidden}")));
            let rows = Phrase::joined(
                more.into_iter().chain(table.rows[hidden..].iter().map(|row| row.signed(wording))),
                "  ",
            );
            let name = Phrase::new(Tone::Faint, cut(name(table), columns / tables.len() / 2 + 2));
            let gap = Phrase::blank(1 + indent.saturating_sub(name.width()));
            name.and(gap).and(if rows.is_empty() { Phrase::new(Tone::Faint, "–") } else { rows })
        };
        Phrase::joined(tables.iter().map(table), "  ")
    };
    let whole = (0..TableRow::WORDINGS).map(|wording| line(wording, MAX_ROWS));
    let mut forms = whole.chain((1..MAX_ROWS).rev().map(|rows| line(TableRow::WORDINGS, rows)));
    forms.find(|line| line.width() <= columns).unwrap_or_else(|| line(TableRow::WORDINGS, 1))
}
