//! The geometry of images.
//!
//! Every kind is stored as slices of rows of pixels. An array's layers are its slices, even in a 1D array, whose
//! layer is the second coordinate in OpenCL's calls.

#![forbid(unsafe_code)]

use super::{ImageFormat, Region};
use crate::abi::{ImageLayout, ImageShape};
use crate::sys::host;

#[derive(Clone, Copy)]
pub struct Image {
    pub shape: ImageShape,
    pub format: ImageFormat,
    /// Pixels, rows and slices.
    pub extent: [usize; 3],
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

impl Image {
    pub const MAX_2D_EXTENT: usize = 16384;
    pub const MAX_3D_EXTENT: usize = 2048;
    pub const MAX_LAYERS: usize = 2048;

    /// The most pixels in an image over a buffer.
    pub fn max_buffer_extent() -> usize {
        (host::max_allocation_bytes() / ImageFormat::MAX_PIXEL_BYTES).min(1 << 27)
    }

    pub fn is_array(&self) -> bool {
        matches!(self.shape, ImageShape::D1Array | ImageShape::D2Array)
    }

    pub fn has_slices(&self) -> bool {
        self.is_array() || self.shape == ImageShape::D3
    }

    /// The slice pitch as OpenCL reports it.
    pub fn visible_slice_pitch(&self) -> usize {
        if self.has_slices() { self.slice_pitch } else { 0 }
    }

    /// The bytes of a box given in OpenCL's coordinates, or `None` if it is empty or leaves the image.
    pub fn region(&self, mut origin: [usize; 3], mut extent: [usize; 3]) -> Option<Region> {
        if self.shape == ImageShape::D1Array {
            origin.swap(1, 2);
            extent.swap(1, 2);
        }
        if (0..3).any(|axis| origin[axis].saturating_add(extent[axis]) > self.extent[axis]) {
            return None;
        }
        origin[0] *= self.format.pixel_bytes();
        extent[0] *= self.format.pixel_bytes();
        Region::new(origin, extent, self.row_pitch, self.slice_pitch)
    }

    pub fn layout(&self) -> ImageLayout {
        let [width, height, slices] = self.extent;
        let (depth, array_size) = if self.is_array() { (1, slices) } else { (slices, 1) };
        ImageLayout {
            channel_order: self.format.order,
            channel_type: self.format.channel_type,
            width,
            height,
            depth,
            array_size,
            row_pitch: self.row_pitch,
            slice_pitch: self.slice_pitch,
        }
    }
}
