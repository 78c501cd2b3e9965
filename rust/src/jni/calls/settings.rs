//! The settings, for Java's system properties.

#![forbid(unsafe_code)]

use crate::api::settings;
use crate::jni::buffers::Text;
use crate::jni::installed::library;
use crate::jni::native::Class;

pub fn methods(class: &mut Class) {
    class.add(c"set", |name: Text, value: Text| Ok(settings::set(&name.string()?, &value.string()?)?));
    class.add(c"get", |name: Text| Ok(settings::get(&name.string()?)?.into_bytes()));
    class.add(c"searchIn", |folders: Text| {
        library::search_in(std::env::split_paths(&folders.string()?).collect());
        Ok(())
    });
    class.add(c"start", || Ok(settings::start().map(drop)?));
}
