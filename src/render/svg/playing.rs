//! A run at one position, for a page that draws it again as it plays. The page has the words around it.

use super::canvas::{Canvas, Figure, LINE, at};
use super::charts::{draw_charts, places};
use super::columns::Columns;
use super::heading::draw_captions;
use super::panel::{Panel, names_height};
use super::{Layout, Theme, alone};
use crate::engine::scenario::Side;
use crate::view::{Crowd, Position, RunView, TimelineView, Trip, run_names};

/// On a narrower page, only one side's timelines are drawn.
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

    /// Two sides' charts are there to be compared, so on a narrow page one side stands above the other.
    fn charts(self, crowd: &Crowd) -> Picture {
        let sides = if crowd.sides().is_pair() { &[Side::A, Side::B] } else { alone(Side::A) };
        let layout = if self.width < NARROWEST_PAIR { Layout::Stacked } else { Layout::SideBySide };
        let panels = layout.panels(crowd.sides());
        let names = run_names(crowd.sides().as_ref().map(|series| series.trace()));
        let (mut canvas, mut top) = (Canvas::new(Theme::Auto), 4);
        for abreast in panels {
            let places = places(abreast, self.width);
            if panels.len() > 1
                && let [(side, edges)] = places[..]
            {
                top = draw_captions(&mut canvas, top, &[(names.get(side).clone(), edges)]) + 10;
            }
            top = draw_charts(&mut canvas, crowd, &places, top, self.position.step);
        }
        Picture { sides, names: None, body: canvas.bare(at(self.width, top - 8)) }
    }
}
