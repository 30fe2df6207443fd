//! What the CPU can read of an image.

use bevy::{image::TextureFormatPixelInfo, prelude::*};

/// The bytes of an image's pixels, unless it is empty, compressed, short of data, or drawn into by
/// the GPU.
pub fn readable_bytes(image: &Image) -> Option<&[u8]> {
    let mut usages = image.texture_descriptor.usage.iter_names();
    if usages.any(|(name, _)| ["RENDER_ATTACHMENT", "STORAGE_BINDING"].contains(&name)) {
        return None;
    }
    let pixel_size = image.texture_descriptor.format.pixel_size().ok()?;
    let length =
        (image.width() as usize).checked_mul(image.height() as usize)?.checked_mul(pixel_size)?;
    image.data.as_ref()?.get(..length).filter(|bytes| !bytes.is_empty())
}

/// The bytes in each pixel of an image whose last byte there is the highest of its alpha.
#[cfg(feature = "pbr")]
fn alpha_stride(image: &Image) -> Option<usize> {
    use bevy::render::render_resource::TextureFormat::*;

    match image.texture_descriptor.format {
        Rgba8Unorm | Rgba8UnormSrgb | Bgra8Unorm | Bgra8UnormSrgb => Some(4),
        Rgba16Unorm => Some(8),
        _ => None,
    }
}

/// The lowest alpha in an image, from 0 to 1, if that can be told.
#[cfg(feature = "pbr")]
pub fn lowest_alpha(image: &Image) -> Option<f32> {
    if image.texture_descriptor.format.components() < 4 {
        return Some(1.);
    }
    let stride = alpha_stride(image)?;
    let lowest =
        readable_bytes(image)?.chunks_exact(stride).map(|pixel| pixel[stride - 1]).min()?;
    Some(f32::from(lowest) / 255.)
}

/// A copy of an image that is opaque where its alpha reaches `cutoff`, and clear elsewhere. `None`
/// if that would change nothing, or cannot be done.
#[cfg(feature = "pbr")]
pub(super) fn with_hard_alpha(image: &Image, cutoff: f32) -> Option<Image> {
    let stride = alpha_stride(image)?;
    let hard = |alpha: u8| if f32::from(alpha) / 255. >= cutoff { u8::MAX } else { 0 };
    let mut alphas = readable_bytes(image)?.chunks_exact(stride).map(|pixel| pixel[stride - 1]);
    alphas.any(|alpha| alpha != hard(alpha)).then_some(())?;

    let mut copy = image.clone();
    for pixel in copy.data.as_mut()?.chunks_exact_mut(stride) {
        let alpha = hard(pixel[stride - 1]);
        pixel[stride / 4 * 3..].fill(alpha);
    }
    Some(copy)
}
