//! The parts of a chart as lines of text, with a column for each bar, drawn in eighths of a line.

use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::width;
use crate::view::{Axis, Bar, Chart, ChartSize, Shade};

/// A cell, by how many eighths of it are filled.
const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const MARKER: &str = "┃";
/// The least room for each label on an axis.
const TICK: usize = 9;

type Cell = (Tone, char);

/// What each texture stands for, after a space.
pub(super) fn key(chart: &Chart) -> Phrase {
    let layers = chart.layers.iter().enumerate().map(|(layer, (_, name))| (texture(chart, layer), *name));
    let entries = layers.chain(chart.capacity.map(|_| ((Tone::Plain, '╌'), "capacity")));
    entries.filter(|(_, name)| !name.is_empty()).fold(Phrase::default(), |key, ((tone, glyph), name)| {
        key.then(tone, format!(" {glyph}")).then(Tone::Faint, name)
    })
}

/// Its name, with as much of its key and its remark as fits.
pub(super) fn legend(chart: &Chart, has_axis: bool, columns: usize) -> Phrase {
    let name = Phrase::plain(chart.name).then(Tone::Faint, if has_axis { chart.axis.remark() } else { "" });
    let keyed = name.clone().and(key(chart));
    let Some(remark) = chart.remark.as_ref().filter(|it| !it.within(usize::MAX).is_empty()) else { return keyed };
    let lead = if keyed.width() + 2 + remark.within(usize::MAX).width() <= columns { keyed.clone() } else { name };
    let remark = remark.within(columns.saturating_sub(lead.width() + 2));
    // A strip cannot be read without its key.
    if chart.size == ChartSize::Strip && lead != keyed { keyed } else { lead.then(Tone::Plain, "  ").and(remark) }
}

/// The top of its marker, with the label on whichever side has room.
pub(super) fn marker(chart: &Chart) -> Option<Phrase> {
    let marker = chart.marker.as_ref()?;
    let (left, right) = (marker.bar.saturating_sub(1), chart.bars.len().saturating_sub(marker.bar + 2));
    let label = Phrase::strong(&marker.label).cut(left.max(right));
    Some(if label.width() <= right {
        Phrase::blank(marker.bar).then(Tone::Strong, format!("{MARKER} ")).and(label)
    } else {
        Phrase::blank(left - label.width()).and(label).then(Tone::Strong, format!(" {MARKER}"))
    })
}

pub(super) fn bars(chart: &Chart, lines: usize) -> Vec<Phrase> {
    let (outage, capacity) = (outage(&chart.axis, chart.bars.len()), capacity_line(chart, lines));
    let line = |line: usize| {
        let sky = |column: usize| match &chart.marker {
            Some(marker) if marker.bar == column => (Tone::Strong, '┃'),
            _ if capacity == Some(line) => (Tone::Plain, '╌'),
            _ if outage.contains(&column) => (Tone::Bad, '·'),
            _ => (Tone::Plain, ' '),
        };
        let cell = |(column, bar)| cell(chart, bar, lines - 1 - line, lines).unwrap_or_else(|| sky(column));
        joined(chart.bars.iter().enumerate().map(cell))
    };
    (0..lines).map(line).collect()
}

/// The line, from the top, on which the capacity is ruled.
pub(super) fn capacity_line(chart: &Chart, lines: usize) -> Option<usize> {
    let level = (chart.capacity? / chart.peak * lines as f64) as usize;
    lines.checked_sub(1).map(|top| top - level.min(top))
}

/// Each label begins at its place. One that would cover another is left out.
pub(super) fn axis(axis: &Axis, columns: usize) -> Phrase {
    let rule = (Tone::Faint, '─');
    let (mut cells, outage) = (vec![rule; columns], outage(axis, columns));
    let mut labels = Vec::new();
    if let Axis::Time { end, .. } = axis {
        let end = format!(" {}", end.elapsed().spoken());
        labels.push((columns.saturating_sub(width(&end)), Tone::Faint, end));
    }
    if !outage.is_empty() {
        let stretch = format!("{:━^1$}", if outage.len() > 10 { " outage " } else { "" }, outage.len());
        labels.insert(0, (outage.start, Tone::Bad, if outage.len() > 10 { stretch } else { stretch + "◂outage " }));
    }
    let ticks = axis.ticks(columns / TICK).into_iter();
    labels.extend(ticks.map(|(share, text)| ((share * columns as f64) as usize, Tone::Faint, text + " ")));
    for (first, tone, text) in labels {
        let (wanted, is_outage) = (first..first + width(&text), tone == Tone::Bad);
        if is_outage || cells.get(wanted).is_some_and(|cells| cells.iter().all(|cell| *cell == rule)) {
            cells[first..].iter_mut().zip(text.chars()).for_each(|(cell, glyph)| *cell = (tone, glyph));
        }
    }
    joined(cells.into_iter())
}

/// At most five columns: "560", "9999", "67k".
pub(super) fn compact(amount: f64) -> String {
    match amount {
        ..10.0 => format!("{}", (amount * 10.0).round() / 10.0),
        ..1e4 => format!("{amount:.0}"),
        ..1e7 => format!("{:.0}k", amount / 1e3),
        _ => format!("{:.0}M", amount / 1e6),
    }
}

fn outage(axis: &Axis, columns: usize) -> std::ops::Range<usize> {
    let columns = columns as f64;
    axis.outage().map_or(0..0, |outage| (outage.start * columns) as usize..(outage.end * columns).ceil() as usize)
}

fn joined(cells: impl Iterator<Item = Cell>) -> Phrase {
    cells.fold(Phrase::default(), |line, (tone, glyph)| line.then(tone, glyph.encode_utf8(&mut [0; 4])))
}

/// Each layer has a texture of its own, so that colour is not the only sign of it.
fn texture(chart: &Chart, layer: usize) -> Cell {
    let tone = match chart.layers[layer].0 {
        Shade::Usual => Tone::Code,
        Shade::Good => Tone::Good,
        Shade::Caution => Tone::Caution,
        Shade::Bad => Tone::Bad,
        Shade::Queued => Tone::Queue,
        Shade::Empty => return (Tone::Faint, '░'),
    };
    (tone, ['█', '▒', '░'][layer])
}

/// `None` if the bar does not reach this level.
fn cell(chart: &Chart, bar: &Bar, level: usize, lines: usize) -> Option<Cell> {
    let eighths = |amount: f64| {
        let whole = chart.height(amount, chart.peak) * (8 * lines) as f64;
        // Anything at all shows, however little.
        (whole.round().max(whole.ceil().min(1.0)) as usize).saturating_sub(8 * level).min(8)
    };
    let (mut total, mut filled, mut shown) = (0.0, 0, None);
    for (layer, (amount, (shade, _))) in bar.iter().zip(&chart.layers).enumerate() {
        total += amount;
        let own = eighths(total) - filled;
        // Empty room must not hide what is there, and a thin layer must not hide a thick one.
        if *shade == Shade::Empty {
            return shown.map(|layer| filling(chart, layer, filled)).or((own > 0).then(|| texture(chart, layer)));
        } else if own >= 3 || own > filled {
            shown = Some(layer);
        }
        filled += own;
    }
    shown.map(|layer| filling(chart, layer, filled))
}

fn filling(chart: &Chart, layer: usize, eighths: usize) -> Cell {
    let (tone, glyph) = texture(chart, layer);
    (tone, if layer > 0 && eighths >= 6 { glyph } else { BLOCKS[eighths] })
}
