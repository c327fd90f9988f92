//! A run at one position, for a page that draws it again as it plays. The page has the words around it.

use super::canvas::{Canvas, Figure, LINE, at};
use super::charts::{draw_charts, places};
use super::columns::Columns;
use super::panel::{Panel, names_height};
use super::{Layout, Theme, alone};
use crate::engine::scenario::Side;
use crate::view::{Crowd, Position, RunView, TimelineView, Trip};

/// On a narrower page, only one side is drawn.
const NARROWEST_PAIR: i32 = 620;

/// What to draw of a run, and in how much room.
#[derive(Clone, Copy)]
pub(crate) struct Playing<'a> {
    pub position: Position,
    /// No room is made for later steps, which would hint at them.
    pub last_step: usize,
    /// The one to draw, if both do not fit.
    pub side: Side,
    pub width: i32,
    /// The `data-action` of a message that can be tapped.
    pub action: &'a dyn Fn(&Trip) -> Option<String>,
}

/// A run as it stands.
pub(crate) struct Picture {
    pub sides: &'static [Side],
    /// The names of the lanes, apart so that they can stay in view.
    pub names: Option<Figure>,
    pub body: Figure,
}

impl Playing<'_> {
    pub(crate) fn draw(self, run: &RunView) -> Picture {
        match run {
            RunView::Timelines(view) => self.timelines(view),
            RunView::Crowd(crowd) => self.charts(crowd),
        }
    }

    fn timelines(self, view: &TimelineView) -> Picture {
        let columns = |layout| Columns::new(view, layout, self.width..=self.width);
        let abreast = (view.sides().is_pair() && self.width >= NARROWEST_PAIR).then(|| columns(Layout::SideBySide));
        let (columns, sides) = match abreast {
            Some(columns) if columns.width <= self.width => (columns, &[Side::A, Side::B][..]),
            _ => (columns(Layout::Stacked), alone(self.side)),
        };
        let mut panel = Panel::new(view, &columns, sides, 0);
        if (1..view.clock().steps()).contains(&self.last_step) {
            panel.bands.bottom = panel.bands.of_step(self.last_step).end() + 2 * LINE;
        }

        let (mut names, height) = (Canvas::new(Theme::Auto), names_height(&columns, sides));
        panel.draw_names(&mut names, height);
        let mut body = Canvas::new(Theme::Auto).until_step(self.position.step);
        panel.mark_step(&mut body, self.position.step);
        panel.draw(&mut body, self.position);
        panel.draw_targets(&mut body, self.position.step, self.action);
        let names = Some(names.bare(at(columns.width, height)));
        Picture { sides, names, body: body.bare(at(columns.width, panel.bands.bottom)) }
    }

    fn charts(self, crowd: &Crowd) -> Picture {
        let fits_both = crowd.sides().is_pair() && self.width >= NARROWEST_PAIR;
        let sides = if fits_both { &[Side::A, Side::B] } else { alone(self.side) };
        let mut canvas = Canvas::new(Theme::Auto);
        let bottom = draw_charts(&mut canvas, crowd, &places(sides, self.width), 4, self.position.step);
        Picture { sides, names: None, body: canvas.bare(at(self.width, bottom - 8)) }
    }
}
