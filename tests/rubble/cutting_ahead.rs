//! Cutting ahead of a break, and art that changes or is not whole.

use bevy::{image::ImageSampler, render::render_resource::TextureFormat};

use super::{
    cutting::{add, app, assert_same_picture},
    studio::{Studio, gradient},
    *,
};

#[test]
fn a_stain_that_is_painted_in_the_frame_of_the_break_is_on_the_shards() {
    const STAIN: [u8; 4] = [1, 2, 3, 255];

    let shards = Look::default().with_shards(true);
    for victim in [
        Blastable::cut(6),
        Blastable::from_grid(ChunkGrid::new(2, 2, Vec2::splat(100.))).with_look(shards),
    ] {
        let mut app = app(BlastSpace::SideView);
        let image = add::<Image>(&mut app, gradient(100, 100, 90));
        app.spawn((victim, Sprite::from(image.clone())));
        app.frames(20);
        let mut images = app.world_mut().resource_mut::<Assets<Image>>();
        images
            .get_mut(&image)
            .unwrap()
            .pixel_bytes_mut(UVec3::new(37, 61, 0))
            .unwrap()
            .copy_from_slice(&STAIN);
        app.trigger(Blast::default()).frames(1);

        let (_, piece) = &app.placed::<Piece>()[0];
        let atlas =
            app.world().resource::<Assets<Image>>().get(&piece.detail.picture.image).unwrap();
        assert!(
            piece.detail.picture.image != image
                && atlas.data.as_ref().unwrap().as_chunks().0.contains(&STAIN)
        );
    }
}

#[test]
fn large_art_is_started_a_piece_in_a_frame_and_never_again_while_it_is_idle() {
    const SIDE: u32 = 1024;
    let picture = u64::from(4 * SIDE * SIDE);

    let mut app = app(BlastSpace::SideView);
    let mut image = Image { data: Some(vec![0; picture as usize]), ..default() };
    image.texture_descriptor.size.width = SIDE;
    image.texture_descriptor.size.height = SIDE;
    for _ in 0..24 {
        let image = add::<Image>(&mut app, image.clone());
        app.spawn((Blastable::cut(12), Sprite::from(image)));
    }
    let mut copies_in_a_frame =
        || allocation_counter::measure(|| app.update()).bytes_total / picture;
    let copies: Vec<_> = (0..100).map(|_| copies_in_a_frame()).collect();
    assert!(copies[..20] == [1; 20] && copies[24..] == [0; 76], "{copies:?}");
}

#[test]
fn an_image_with_too_little_data_is_cut_into_rectangles() {
    let mut app = app(BlastSpace::SideView);
    for format in
        [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm, TextureFormat::Rgba32Float]
    {
        let mut image = Image { data: Some(vec![255; 100]), ..gradient(20, 20, 0) };
        image.texture_descriptor.format = format;
        let image = add::<Image>(&mut app, image);
        app.trigger(ClearChunks).spawn((Blastable::cut(4), Sprite::from(image)));
        assert_eq!(
            app.frames(2).trigger(Blast::default()).frames(1).count::<With<ChunkShape>>(),
            4
        );
    }
    assert_logged_once("data for every pixel");
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn shards_of_a_picture_with_mipmaps_have_them_too() {
    const SIDE: u32 = 512;

    // Fine stripes, which are grey from afar.
    let stripes =
        (0..SIDE * SIDE).flat_map(|index| if index % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let smaller = (1..=SIDE.ilog2())
        .flat_map(|level| [188, 188, 188, 255].repeat((SIDE >> level).pow(2) as usize));
    let mut image = Image { sampler: ImageSampler::linear(), ..gradient(SIDE, SIDE, 0) };
    image.data = Some(stripes.chain(smaller).collect());
    image.texture_descriptor.mip_level_count = SIDE.ilog2() + 1;

    let studio = &mut Studio::new((), ());
    studio.app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
    let image = studio.add(image);
    for side in [200., 90.] {
        let sprite = Sprite { custom_size: Some(Vec2::splat(side)), ..image.clone().into() };
        assert_same_picture(studio, "small", (Blastable::cut(12), sprite));
    }
    assert_quiet();
}
