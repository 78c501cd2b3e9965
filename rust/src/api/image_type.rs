//! OpenCL's numbers for the shapes of images.

#![forbid(unsafe_code)]

use crate::abi::ImageShape;
use crate::runtime::Image;
use opencl_sys::*;

const SHAPES: [(cl_mem_object_type, ImageShape); 6] = [
    (CL_MEM_OBJECT_IMAGE1D, ImageShape::D1),
    (CL_MEM_OBJECT_IMAGE1D_BUFFER, ImageShape::D1Buffer),
    (CL_MEM_OBJECT_IMAGE1D_ARRAY, ImageShape::D1Array),
    (CL_MEM_OBJECT_IMAGE2D, ImageShape::D2),
    (CL_MEM_OBJECT_IMAGE2D_ARRAY, ImageShape::D2Array),
    (CL_MEM_OBJECT_IMAGE3D, ImageShape::D3),
];

pub fn object_type(image: &Image) -> cl_mem_object_type {
    SHAPES.iter().find(|&&(_, shape)| shape == image.shape).expect("every shape is listed").0
}

pub fn shape(object_type: cl_mem_object_type) -> Option<ImageShape> {
    SHAPES.iter().find(|&&(other, _)| other == object_type).map(|&(_, shape)| shape)
}
