//! Tables as boxes, with a slip for each row.

use maud::{Markup, html};

use crate::render::markup::text::{phrase, plain};
use crate::render::svg::Ink;
use crate::view::Table;

pub(crate) fn tables(tables: &[Table]) -> Markup {
    html! {
        @if !tables.is_empty() {
            .tables {
                @for table in tables {
                    @let (name, rows) = table.latest();
                    // Its share of the width is that of its rows at the end, so that no box moves as they come.
                    section style={ "--width: " (table.size.brief_width.midpoint(table.size.full_width)) } {
                        h2 { (plain(&name)) }
                        ul {
                            @for row in rows {
                                li.(Ink::from(row.state.tone())).solid[row.state.is_solid()] {
                                    @for part in row.parts(0) { span { (phrase(&part)) } " " }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}
