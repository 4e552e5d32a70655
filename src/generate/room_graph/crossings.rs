//! Chooses the links that become stairs, in a graph that cannot be drawn without crossings.

use super::planarity::is_planar;
use crate::error::Result;
use crate::generate::progress::Progress;
use crate::project::Link;

/// The search for a smaller choice ends once its tests have covered this many links.
const SEARCH_WORK: usize = 2_000_000;

/// The indices of the links without which the graph is planar. They are the fewest possible, unless the graph is so
/// tangled that the search is cut short. A link that `must_stay` is among them only if such links cross each other.
pub fn links_to_cut(
    room_count: usize,
    links: &[Link],
    must_stay: &[bool],
    progress: &Progress,
) -> Result<Vec<usize>> {
    if is_planar(room_count, links) {
        return Ok(Vec::new());
    }
    let mut search = Search { room_count, links, must_stay, work: 0 };
    let mut fewest = search.cut_greedily(progress)?;
    search.work = 0;
    while fewest.len() > 1 {
        let mut cut = Vec::new();
        if !search.cut_at_most(fewest.len() - 1, &mut cut, must_stay.to_vec()) {
            break;
        }
        fewest = cut;
    }
    fewest.sort_unstable();
    Ok(fewest)
}

struct Search<'a> {
    room_count: usize,
    links: &'a [Link],
    must_stay: &'a [bool],
    work: usize,
}

impl Search<'_> {
    fn is_planar(&mut self, indices: &[usize]) -> bool {
        let links: Vec<_> = indices.iter().map(|&index| self.links[index]).collect();
        self.work += links.len();
        is_planar(self.room_count, &links)
    }

    /// Takes one link after another, and cuts each that would cross those taken so far.
    fn cut_greedily(&mut self, progress: &Progress) -> Result<Vec<usize>> {
        let mut order: Vec<_> = (0..self.links.len()).collect();
        order.sort_by_key(|&index| !self.must_stay[index]);
        let mut taken = Vec::new();
        let mut cut = Vec::new();
        for (done, &index) in order.iter().enumerate() {
            progress.report(0..10, done, order.len())?;
            taken.push(index);
            if !self.is_planar(&taken) {
                cut.extend(taken.pop());
            }
        }
        Ok(cut)
    }

    /// Adds links to `cut` until the rest is planar, and returns whether that took no more than `most` in all.
    fn cut_at_most(&mut self, most: usize, cut: &mut Vec<usize>, mut stays: Vec<bool>) -> bool {
        let remaining: Vec<_> = (0..self.links.len()).filter(|index| !cut.contains(index)).collect();
        if self.is_planar(&remaining) {
            return true;
        }
        if cut.len() == most {
            return false;
        }
        for index in self.smallest_tangle(remaining) {
            if self.work > SEARCH_WORK {
                return false;
            }
            // Once every choice with this link has failed, the choices that follow need not try it again.
            if !std::mem::replace(&mut stays[index], true) {
                cut.push(index);
                if self.cut_at_most(most, cut, stays.clone()) {
                    return true;
                }
                cut.pop();
            }
        }
        false
    }

    /// Links that are not planar together, but would be without any one. So one of them has to go.
    fn smallest_tangle(&mut self, mut tangle: Vec<usize>) -> Vec<usize> {
        for place in (0..tangle.len()).rev() {
            if self.work > SEARCH_WORK {
                break;
            }
            let index = tangle.remove(place);
            if self.is_planar(&tangle) {
                tangle.insert(place, index);
            }
        }
        tangle
    }
}
