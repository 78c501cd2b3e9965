//! How many bytes of host memory a rectangle or an image takes.
//!
//! All sums saturate, so an overflow asks for more than any Java buffer holds.

#![forbid(unsafe_code)]

use opencl_sys::*;

/// The distances between rows and between slices, in bytes. 0 stands for no padding.
#[derive(Clone, Copy)]
pub struct Pitches {
    pub row: usize,
    pub slice: usize,
}

impl Pitches {
    fn resolve(self, [width, height, _]: [usize; 3]) -> Pitches {
        let row = if self.row == 0 { width } else { self.row };
        Pitches { row, slice: if self.slice == 0 { row.saturating_mul(height) } else { self.slice } }
    }

    fn offset(self, [x, y, z]: [usize; 3]) -> usize {
        x.saturating_add(y.saturating_mul(self.row)).saturating_add(z.saturating_mul(self.slice))
    }

    /// The offset just past the last byte of a region, whose first coordinate is in bytes.
    pub fn end_of(self, origin: [usize; 3], region: [usize; 3]) -> usize {
        let (pitches, [width, height, depth]) = (self.resolve(region), region);
        let last_row = pitches.offset([width, height.saturating_sub(1), depth.saturating_sub(1)]);
        pitches.offset(origin).saturating_add(last_row)
    }

    /// As [`Pitches::end_of`], for a region of an image in pixels.
    pub fn end_of_pixels(self, kind: cl_mem_object_type, pixel: usize, [width, height, depth]: [usize; 3]) -> usize {
        // Drivers disagree on which pitch lies between the layers of a 1D array.
        let row = if kind == CL_MEM_OBJECT_IMAGE1D_ARRAY { self.row.max(self.slice) } else { self.row };
        Pitches { row, ..self }.end_of([0; 3], [width.saturating_mul(pixel), height, depth])
    }
}

/// The size that OpenCL demands of a new image's `host_ptr`, or none for an unknown format.
pub fn image_size(format: &cl_image_format, image: &cl_image_desc) -> Option<usize> {
    let (height, slices) = match image.image_type {
        CL_MEM_OBJECT_IMAGE2D => (image.image_height, None),
        CL_MEM_OBJECT_IMAGE3D => (image.image_height, Some(image.image_depth)),
        CL_MEM_OBJECT_IMAGE2D_ARRAY => (image.image_height, Some(image.image_array_size)),
        CL_MEM_OBJECT_IMAGE1D_ARRAY => (1, Some(image.image_array_size)),
        _ => (1, None),
    };
    let row = image.image_width.saturating_mul(pixel_size(format)?).max(image.image_row_pitch);
    let slice = row.saturating_mul(height);
    Some(slices.map_or(slice, |slices| slice.max(image.image_slice_pitch).saturating_mul(slices)))
}

#[allow(non_upper_case_globals, reason = "OpenCL's names")]
fn pixel_size(format: &cl_image_format) -> Option<usize> {
    let channels = match format.image_channel_order {
        CL_R | CL_A | CL_INTENSITY | CL_LUMINANCE | CL_DEPTH => 1,
        CL_RG | CL_RA | CL_Rx => 2,
        CL_RGB | CL_RGx | CL_sRGB => 3,
        CL_RGBA | CL_BGRA | CL_ARGB | CL_ABGR | CL_RGBx | CL_sRGBA | CL_sBGRA | CL_sRGBx => 4,
        _ => return None,
    };
    match format.image_channel_data_type {
        CL_SNORM_INT8 | CL_UNORM_INT8 | CL_SIGNED_INT8 | CL_UNSIGNED_INT8 => Some(channels),
        CL_SNORM_INT16 | CL_UNORM_INT16 | CL_SIGNED_INT16 | CL_UNSIGNED_INT16 | CL_HALF_FLOAT => Some(2 * channels),
        CL_SIGNED_INT32 | CL_UNSIGNED_INT32 | CL_FLOAT => Some(4 * channels),
        CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 => Some(2),
        CL_UNORM_INT_101010 | CL_UNORM_INT_101010_2 => Some(4),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIGHT: Pitches = Pitches { row: 0, slice: 0 };

    #[test]
    fn a_region_ends_with_its_last_row_and_not_its_padding() {
        assert_eq!(TIGHT.end_of([0; 3], [4, 3, 2]), 24);
        assert_eq!(Pitches { row: 10, slice: 0 }.end_of([0; 3], [4, 3, 2]), 54);
        assert_eq!(Pitches { row: 10, slice: 100 }.end_of([1, 2, 3], [4, 3, 2]), 321 + 124);
    }

    #[test]
    fn the_layers_of_a_1d_array_are_a_slice_apart() {
        let pitches = Pitches { row: 16, slice: 64 };
        assert_eq!(pitches.end_of_pixels(CL_MEM_OBJECT_IMAGE1D_ARRAY, 4, [4, 3, 1]), 144);
        assert_eq!(pitches.end_of_pixels(CL_MEM_OBJECT_IMAGE2D_ARRAY, 4, [4, 3, 1]), 48);
    }

    #[test]
    fn an_overflow_does_not_wrap_to_a_small_size() {
        assert_eq!(TIGHT.end_of([0; 3], [1 << 32, 1 << 32, 2]), usize::MAX);
        assert_eq!(TIGHT.end_of([usize::MAX, 0, 0], [8, 1, 1]), usize::MAX);
    }
}
