//! Playing out a won position, so that a line can be shown to its five.

use super::Point;
use super::board::Board;
use super::pattern::Threat;
use super::point::PointSet;
use crate::game::Color;
use crate::search::{Budget, Meter};
use crate::simd::Backend;

impl<S: Backend> Board<'_, S> {
    /// Extends `line`, which starts at this position, for as long as `winner` has a five or a VCF.
    pub fn finish(&mut self, winner: Color, line: &mut Vec<Point>) {
        let budget = Budget::unlimited();
        let mut undos = Vec::new();
        loop {
            if undos.len() == line.len() {
                self.extend_line(winner, line, &mut budget.meter());
            }
            let Some(&point) = line.get(undos.len()) else { break };
            if self.makes(self.turn(), point, Threat::Five) || self.is_forbidden(point) {
                break;
            }
            undos.push(self.play(point));
        }
        for undo in undos.iter().rev() {
            self.undo(undo);
        }
    }

    /// Adds the next move or moves to `line`, if they need no search beyond a VCF.
    fn extend_line(&mut self, winner: Color, line: &mut Vec<Point>, meter: &mut Meter) {
        let mover = self.turn();
        let empties = self.position.stones.empties();
        let five = |color| self.first_allowed(self.points(color, Threat::Five));
        if let Some(point) = five(mover).or_else(|| five(!mover)) {
            line.push(point);
        } else if self.count(!mover, Threat::Five) > 0 || self.first_allowed(empties).is_none() {
            // The block is forbidden, or every point is, so any move will do.
            line.extend(self.first_allowed(empties).or(empties.iter().next()));
        } else if mover == winner {
            if let Ok(Some(vcf)) = self.shortest_quick_vcf(meter) {
                line.extend(vcf.moves());
            }
        } else if let Ok(Some(threat)) = self.vcf_threat(meter) {
            // The search found nothing that holds out longer than ignoring the threat.
            // Where no block helps, one is still the natural move.
            let threats = self.points(winner, Threat::TwoFours);
            let choices = [threats - threat.defences, empties - threat.defences, empties];
            line.extend(choices.into_iter().find_map(|points| self.first_allowed(points)));
        }
    }

    fn first_allowed(&self, points: PointSet) -> Option<Point> {
        points.iter().find(|&point| !self.is_forbidden(point))
    }
}
