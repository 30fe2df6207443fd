//! The law for one edge.

/// How far rocks cross an edge inwards in a step (or a second): uniform from `slowest` to
/// `fastest`, and negative for those that head out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub slowest: f64,
    pub fastest: f64,
}

impl Crossing {
    /// The share of rocks that head inwards.
    fn inward_share(self) -> f64 {
        if self.fastest <= 0. {
            0.
        } else if self.slowest >= 0. {
            1.
        } else {
            self.fastest / (self.fastest - self.slowest)
        }
    }

    /// The rocks that enter, where `rocks` is the number in a unit of depth.
    pub fn inflow(self, rocks: f64) -> f64 {
        rocks * self.inward_share() * (self.slowest.max(0.) + self.fastest.max(0.)) / 2.
    }

    /// For `r` uniform on [0, 1): how far an entering rock crosses, and where its velocity lies
    /// from slowest (0) to fastest (1). Fast rocks leave sooner, so more of them must enter.
    pub fn entering(self, r: f64) -> (f64, f64) {
        let least = self.slowest.max(0.);
        let most = self.fastest;
        let distance = (least * least + r * (most * most - least * least)).sqrt();
        // This is (distance - least) / (most - least), in a form that holds when no time passes.
        let among_inward = r * (most + least) / (distance + least).max(f64::MIN_POSITIVE);
        (distance, 1. - self.inward_share() * (1. - among_inward))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn speeds(slowest: f64, fastest: f64) -> Crossing {
        Crossing { slowest, fastest }
    }

    #[test]
    fn edge_rates_match_the_table() {
        assert_eq!(speeds(1., 3.).inflow(100.), 200.);
        assert_eq!(speeds(-1., 1.).inflow(100.), 25.);
        assert_eq!(speeds(-1., 3.).inflow(100.), 112.5);
        assert_eq!(speeds(-3., 1.).inflow(100.), 12.5);
        assert_eq!(speeds(-3., -1.).inflow(100.), 0.);
        assert_eq!(speeds(2., 2.).inflow(100.), 200.);
    }

    #[test]
    fn fast_rocks_enter_more_often() {
        let (speed, place) = speeds(1., 3.).entering(0.5);
        assert!((speed - 5f64.sqrt()).abs() < 1e-12);
        assert!((place - (speed - 1.) / 2.).abs() < 1e-12);
        assert_eq!(speeds(-1., 3.).entering(0.25), (1.5, 0.625));
        assert_eq!(speeds(-1., 3.).entering(0.), (0., 0.25));
    }

    #[test]
    fn a_view_that_moves_in_no_time_meets_every_velocity_equally() {
        assert_eq!(speeds(2., 2.).entering(0.25), (2., 0.25));
    }
}
