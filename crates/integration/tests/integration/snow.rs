//! Snow in gusts.

use rubble_integration::snow;

use super::*;

#[test]
fn gusts_blow_snow_both_ways_and_leave_no_gap() {
    let mut app = app_with((RockfieldPlugin::default(), snow::plugin));
    let field = app.set_frame(0.1).spawn((snow::snow(2000), RockfieldView::Rect(screen_at(0.))));
    let (mut winds, mut upwind) = (Vec::new(), Vec::new());
    for _ in 0..180 {
        let wind = app.frames(1).get::<Rockfield>(field).wind.x;
        let is_upwind = |at: Vec3| screen_at(0.).contains(at.xy()) && at.x * wind.signum() < -320.;
        upwind.push(app.placed::<Rock>().iter().filter(|(at, _)| is_upwind(*at)).count() as f64);
        winds.push(wind);
    }
    assert!(winds.iter().any(|&wind| wind > 200.) && winds.iter().any(|&wind| wind < -200.));
    assert_within(mean(upwind), 500., 0.04, "flakes in the upwind quarter");
}
