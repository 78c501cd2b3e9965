//! The settings, for Java's system properties.

use crate::api::settings;
use crate::jni::buffers::Text;
use crate::jni::native::Class;

pub fn methods(class: &mut Class) {
    class.add(c"set", |name: Text, value: Text| Ok(settings::set(&name.string()?, &value.string()?)?));
    class.add(c"get", |name: Text| Ok(settings::get(&name.string()?)?.into_bytes()));
    class.add(c"start", || Ok(settings::start().map(drop)?));
}
