//! An app that draws to an image. It needs a Vulkan driver.

use bevy::{
    camera::RenderTarget,
    ecs::schedule::SingleThreadedExecutor,
    render::{
        Render, RenderApp,
        render_resource::{Extent3d, TextureDimension, TextureFormat},
        settings::{Backends, WgpuLimits},
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    tasks::{IoTaskPool, block_on, futures_lite::future::yield_now},
};

use super::*;

pub const SIZE: UVec2 = UVec2::new(480, 360);

pub struct Studio {
    pub app: App,
    pub camera: Entity,
    target: Handle<Image>,
}

impl Studio {
    /// `before` is added before any other plugin, and `after` after them all.
    pub fn new<A, B>(
        before: impl bevy::app::Plugins<A>,
        after: impl bevy::app::Plugins<B>,
    ) -> Self {
        let mut app = new_app();
        app.add_plugins(before).add_plugins((default_plugins(Some(Backends::VULKAN)), both()));
        app.add_plugins(after);
        Self::start(app)
    }

    /// Batches, on a device whose array textures have at most `layers` layers.
    pub fn with_texture_layers(layers: u32) -> Self {
        let limits = WgpuLimits {
            max_texture_array_layers: layers,
            ..WgpuLimits::downlevel_webgl2_defaults()
        };
        let mut app = new_app();
        app.add_plugins((
            default_plugins(None).set(renderer(Some(Backends::VULKAN), limits)),
            both(),
            BatchPlugin,
        ));
        Self::start(app)
    }

    /// On a device with all that it can do, and not only what a browser has.
    #[cfg(feature = "pbr")]
    pub fn with_all_features() -> Self {
        Self::with_all_features_and(())
    }

    /// The same, with more `plugins`.
    #[cfg(feature = "pbr")]
    pub fn with_all_features_and<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        // Bevy keeps its first answer for the whole process, and only a browser's suits every device.
        bevy::pbr::skins_use_uniform_buffers(&WgpuLimits::downlevel_webgl2_defaults());
        let (mut app, renderer) =
            (new_app(), RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
        app.add_plugins((both(), default_plugins(None).set(renderer))).add_plugins(plugins);
        Self::start(app)
    }

    /// As Bevy is by default, it compiles pipelines in the background, and draws nothing with one until then.
    #[cfg(feature = "pbr")]
    pub fn with_background_compiling() -> Self {
        bevy::pbr::skins_use_uniform_buffers(&WgpuLimits::downlevel_webgl2_defaults());
        let mut app = new_app();
        app.add_plugins((both(), default_plugins(None).set(RenderPlugin::default())));
        Self::start(app)
    }

    /// Runs frames until no pipeline is being compiled.
    #[cfg(feature = "pbr")]
    pub fn await_pipelines(&mut self) {
        use bevy::render::render_resource::PipelineCache;

        let is_waiting = |app: &App| {
            app.sub_app(RenderApp)
                .world()
                .resource::<PipelineCache>()
                .waiting_pipelines()
                .next()
                .is_some()
        };
        while is_waiting(self.app.frames(5)) {}
    }

    fn start(mut app: App) -> Self {
        app.start();
        // The log is captured by thread, and batches are filled and their pipelines made in these schedules.
        app.sub_app_mut(RenderApp).edit_schedule(ExtractSchedule, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new()).set_apply_final_deferred(false);
        });
        app.sub_app_mut(RenderApp).edit_schedule(Render, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::new())
        });
        wait_for_shaders(&mut app);
        let image = Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        let camera = app.spawn((Camera2d, RenderTarget::Image(target.clone().into())));
        app.frames(5);
        logged();
        Self { app, camera, target }
    }

    /// Swaps the camera for a 3D one at `pose`, with no tone mapping.
    #[cfg(feature = "pbr")]
    pub fn go_3d(&mut self, pose: Transform) {
        use bevy::core_pipeline::tonemapping::Tonemapping;

        self.app.world_mut().despawn(self.camera);
        let target = RenderTarget::Image(self.target.clone().into());
        self.camera = self.app.spawn((Camera3d::default(), Tonemapping::None, target, pose));
        self.app.frames(5);
    }

    /// The very next frame. Time then stands still while the picture comes back.
    pub fn shoot(&mut self) -> Vec<u8> {
        let (sender, shots) = std::sync::mpsc::channel();
        let send = move |shot: On<ScreenshotCaptured>| {
            sender.send(shot.image.data.clone().unwrap()).unwrap()
        };
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(send);
        self.app.frames(1).set_frame(0.);
        // It comes by way of a thread pool, which other tests may be keeping busy.
        let started = std::time::Instant::now();
        let shot = (0..).take_while(|_| started.elapsed().as_secs() < 60).find_map(|_| {
            self.app.update();
            shots.try_recv().ok()
        });
        self.app.set_frame(1. / 60.);
        shot.unwrap_or_else(|| panic!("no picture came back: {:?}", logged().first()))
    }

    /// The picture as it is, once any new pipelines have compiled.
    pub fn shoot_still(&mut self) -> Vec<u8> {
        self.app.set_frame(0.).frames(2);
        self.shoot()
    }

    pub fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        self.app.world_mut().resource_mut::<Assets<A>>().add(asset)
    }
}

/// Shaders load on a pool that all tests share. Its tasks take turns, so one that yields often ends after them.
fn wait_for_shaders(app: &mut App) {
    app.frames(2);
    block_on(IoTaskPool::get().spawn(async {
        for _ in 0..200 {
            yield_now().await;
        }
    }));
    app.frames(2);
}

/// Opaque art that gets redder to the right and greener downward, so that a flip or a crop shows.
pub fn gradient(width: u32, height: u32, blue: u8) -> Image {
    let pixel = |index| {
        [(index % width * 255 / width) as u8, (index / width * 255 / height) as u8, blue, 255]
    };
    let data = (0..width * height).flat_map(pixel).collect();
    let size = Extent3d { width, height, ..default() };
    Image::new(size, TextureDimension::D2, data, TextureFormat::Rgba8UnormSrgb, default())
}

/// The share of pixels that differ by more than rounding.
pub fn difference(a: &[u8], b: &[u8]) -> f64 {
    let differs = |(a, b): (&[u8], &[u8])| a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > 8);
    mean(a.chunks(4).zip(b.chunks(4)).map(|pixels| f64::from(differs(pixels))))
}

/// The pixels that differ, as a share of those that either picture lights on black. At least `least` must be lit.
#[track_caller]
pub fn difference_where_lit(a: &[u8], b: &[u8], least: usize) -> f64 {
    let is_lit = |pixel: &[u8]| pixel[..3].iter().any(|&part| part > 8);
    let lit = a.chunks(4).zip(b.chunks(4)).filter(|(a, b)| is_lit(a) || is_lit(b)).count();
    assert!(lit >= least, "only {lit} pixels are lit");
    difference(a, b) * f64::from(SIZE.element_product()) / lit as f64
}

/// The sum of a picture's linear light in each channel, in whole pixels.
pub fn light(shot: &[u8]) -> Vec3 {
    let linear = |pixel: &[u8]| {
        LinearRgba::from(Srgba::rgb_u8(pixel[0], pixel[1], pixel[2])).to_vec3().as_dvec3()
    };
    shot.chunks(4).map(linear).sum::<bevy::math::DVec3>().as_vec3()
}

/// Where a picture's light is centred, in pixels from its middle, with y up.
pub fn middle_of_light(shot: &[u8]) -> Vec2 {
    let weighted = (0..).zip(shot.chunks(4)).map(|(index, pixel)| {
        let place =
            UVec2::new(index % SIZE.x, index / SIZE.x).as_vec2() + 0.5 - SIZE.as_vec2() / 2.;
        (place * Vec2::new(1., -1.)).extend(1.) * light(pixel).element_sum()
    });
    let sum: Vec3 = weighted.sum();
    sum.xy() / sum.z
}
