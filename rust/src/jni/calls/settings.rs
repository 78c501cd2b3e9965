//! The settings, for Java's system properties.

use crate::jni::buffers::Text;
use crate::jni::native::{Class, Result};
use crate::settings;
use jni_sys::jobject;

pub fn methods(class: &mut Class) {
    class.add(c"set", |name: Text, value: Text| Ok(settings::set(&name.string(), &value.string())?));
    class.add(c"get", get);
    class.add(c"start", || Ok(settings::start().map(drop)?));
}

fn get(name: Text) -> Result<jobject> {
    name.env().byte_array(settings::get(&name.string())?.as_bytes())
}
