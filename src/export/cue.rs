//! A story's rows regrouped by beat, which is the order in which a diagram draws them.

use crate::view::{Cell, SideView, Trip};

/// What one beat adds to a diagram: messages end, then words are written, then messages leave.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cue<'a> {
    pub ended: Vec<&'a Trip>,
    pub client: Vec<&'a Cell>,
    pub store: Vec<&'a Cell>,
    pub departed: Vec<&'a Trip>,
}

/// One for each of the story's beats.
pub(crate) fn cues(side: &SideView) -> Vec<Cue<'_>> {
    let made = side.rows();
    let mut cues = vec![Cue::default(); side.beats().len()];
    for row in &made.rows {
        row.client.iter().for_each(|cell| cues[cell.beat].client.push(cell));
        row.store.iter().for_each(|cell| cues[cell.beat].store.push(cell));
    }
    for trip in &made.trips {
        cues[made.rows[trip.row].beat].departed.push(trip);
        trip.end.iter().for_each(|end| cues[end.beat].ended.push(trip));
    }
    cues
}
