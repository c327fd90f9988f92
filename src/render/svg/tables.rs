//! Tables as boxes, with a slip for each row.

use super::canvas::{Anchor, Canvas, Fill, LINE, Point, at};
use super::font::Font;
use super::ink::Ink;
use crate::base::text::phrase::{Phrase, Tone};
use crate::view::{RowState, Table, TableRow};

/// Each row is a slip this high, with the gap below it.
const SLIP: i32 = 28;
const PADDING: i32 = 6;
const NARROWEST: i32 = 180;
/// About the width of a letter.
const COLUMN: i32 = 7;

/// As many abreast as fit between `left` and `right`. Returns where they end.
pub(super) fn draw_tables(canvas: &mut Canvas, [left, right]: [i32; 2], mut top: i32, tables: &[Table]) -> i32 {
    let widest = tables.iter().map(|table| table.size.full_width as i32 * COLUMN).fold(NARROWEST, i32::max);
    let most = ((right - left) / widest).max(1) as usize;
    for band in tables.chunks(most) {
        let pitch = (right - left + PADDING) / band.len() as i32;
        let rows = band.iter().map(|table| table.latest().1.len()).fold(1, usize::max);
        let bottom = top + LINE + 2 * PADDING + rows as i32 * SLIP - 2;
        for (table, x) in band.iter().zip((0..).map(|nth| left + nth * pitch)) {
            draw_table(canvas, table, at(x, top), at(x + pitch - PADDING, bottom));
        }
        top = bottom + PADDING;
    }
    top
}

fn draw_table(canvas: &mut Canvas, table: &Table, from: Point, to: Point) {
    let (left, right) = (from.x + PADDING, to.x - PADDING);
    canvas.rectangle(Fill::Outlined(Ink::Rule), from, to, 7);
    let (name, rows) = table.latest();
    let name = Font::LABEL.cut(&Phrase::new(Tone::Faint, name), right - left);
    canvas.text(at(left + 2, from.y + PADDING + LINE / 2 - 1), Anchor::Start, Font::LABEL, &name);
    for (row, y) in rows.iter().zip((from.y + LINE + PADDING + 2..).step_by(SLIP as usize)) {
        let (ink, room) = (Ink::from(row.state.tone()), right - left - 14);
        let corners = [at(left, y), at(right, y + SLIP - 4)];
        canvas.rectangle(
            if row.state.is_solid() { Fill::Outlined(ink) } else { Fill::Dashed(ink) },
            corners[0],
            corners[1],
            5,
        );
        if row.state.is_solid() {
            let strength = if row.state == RowState::Wrong { 16 } else { 6 };
            canvas.rectangle(Fill::Tint(ink, strength), corners[0], corners[1], 5);
        }
        let fitting =
            (0..TableRow::WORDINGS).map(|wording| row.wording(wording)).find(|it| Font::BODY.width(it) <= room);
        let words = fitting.unwrap_or_else(|| Font::BODY.cut(&row.wording(TableRow::WORDINGS), room));
        canvas.text(at(left + 7, y + SLIP / 2 - 2), Anchor::Start, Font::BODY, &words);
    }
}
