//! A thin layer over the C API. Objects that a test doesn't release last until the process ends.

use jocl_rs::settings;
pub use opencl_sys::*;
use std::ffi::{CStr, CString, c_char, c_void};
pub use std::ptr::{null, null_mut};
use std::sync::{Mutex, Once, mpsc};
use std::time::Duration;

/// Calls an entry point.
macro_rules! cl {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        let entry = jocl_rs::api::dispatch_table().$name.unwrap();
        #[allow(unused_unsafe, reason = "calls nest")]
        // SAFETY: each test passes pointers that are null or valid for the call.
        unsafe { entry($($argument),*) }
    }};
}

/// Calls an entry point that must succeed.
macro_rules! ok {
    ($name:ident $arguments:tt) => {
        assert_eq!(cl!($name $arguments), CL_SUCCESS, stringify!($name))
    };
}

/// Calls an entry point whose last argument is an error code, giving a `Result`.
macro_rules! create {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        let mut code = 1;
        let created = cl!($name($($argument,)* &mut code));
        assert_eq!(created.is_null(), code != CL_SUCCESS, stringify!($name));
        if code == CL_SUCCESS { Ok(created) } else { Err(code) }
    }};
}

/// Asks a query for its size and then for its answer, as a `Vec`.
macro_rules! list {
    ($element:ty, $name:ident($($argument:expr),*)) => {{
        let mut size = 0;
        ok!($name($($argument,)* 0, null_mut(), &mut size));
        assert_eq!(size % size_of::<$element>(), 0);
        let mut answer = vec![<$element>::default(); size / size_of::<$element>()];
        ok!($name($($argument,)* size, answer.as_mut_ptr().cast(), null_mut()));
        answer
    }};
}

/// The answer to a query, which must have the size of the type.
macro_rules! info {
    (str, $($query:tt)*) => {
        String::from_utf8(list!(u8, $($query)*).strip_suffix(&[0]).unwrap().to_vec()).unwrap()
    };
    ($type:ty, $($query:tt)*) => {
        <[$type; 1]>::try_from(list!($type, $($query)*)).unwrap()[0]
    };
}

/// Only a test that is about to fail waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const THREADS: u32 = 4;

/// If not, this runs the calling test again, alone in a process with these variables, and checks that it passes.
pub fn is_in_own_process(variables: &[(&str, &str)]) -> bool {
    if std::env::var_os("IN_OWN_PROCESS").is_some() {
        return true;
    }
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", std::thread::current().name().unwrap()]);
    let output = child.env("IN_OWN_PROCESS", "1").envs(variables.iter().copied()).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains(" 1 passed"), "{}: {printed}", output.status);
    false
}

pub fn root_device() -> cl_device_id {
    static SETTINGS: Once = Once::new();
    SETTINGS.call_once(|| {
        for (name, value) in [("threads", &*THREADS.to_string()), ("cache_dir", "off"), ("log", "error")] {
            settings::set(name, value).unwrap();
        }
    });
    let (mut platform, mut device) = (null_mut(), null_mut());
    ok!(clGetPlatformIDs(1, &mut platform, null_mut()));
    ok!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()));
    device
}

/// A context with an in-order queue, which collects its error handler's messages.
#[derive(Clone, Copy)]
pub struct Setup {
    pub device: cl_device_id,
    pub context: cl_context,
    pub queue: cl_command_queue,
    pub reports: &'static Mutex<Vec<String>>,
}

// SAFETY: handles may be used on any thread.
unsafe impl Sync for Setup {}

impl Setup {
    pub fn new() -> Setup {
        unsafe extern "C" fn collect(message: *const c_char, _: *const c_void, _: usize, reports: *mut c_void) {
            // SAFETY: a C string, and the leaked list below.
            let (message, reports) = unsafe { (CStr::from_ptr(message), &*reports.cast::<Mutex<Vec<String>>>()) };
            reports.lock().unwrap().push(message.to_str().unwrap().into());
        }
        let (device, reports) = (root_device(), &*Box::leak(Box::new(Mutex::new(Vec::new()))));
        let data = (&raw const *reports).cast_mut().cast();
        let context = create!(clCreateContext(null(), 1, &device, Some(collect), data)).unwrap();
        Setup { device, context, queue: null_mut(), reports }.with_queue(0)
    }

    /// The same context with a new queue.
    pub fn with_queue(&self, properties: cl_command_queue_properties) -> Setup {
        Setup { queue: create!(clCreateCommandQueue(self.context, self.device, properties)).unwrap(), ..*self }
    }

    pub fn buffer<T>(&self, values: &[T]) -> cl_mem {
        let host = values.as_ptr().cast_mut().cast();
        create!(clCreateBuffer(self.context, CL_MEM_COPY_HOST_PTR, size_of_val(values), host)).unwrap()
    }

    pub fn try_read<T: Default + Clone>(&self, buffer: cl_mem) -> Result<Vec<T>, cl_int> {
        let size = info!(usize, clGetMemObjectInfo(buffer, CL_MEM_SIZE));
        let mut values = vec![T::default(); size / size_of::<T>()];
        let host = values.as_mut_ptr().cast();
        let code = cl!(clEnqueueReadBuffer(self.queue, buffer, CL_TRUE, 0, size, host, 0, null(), null_mut()));
        if code == CL_SUCCESS { Ok(values) } else { Err(code) }
    }

    pub fn read<T: Default + Clone>(&self, buffer: cl_mem) -> Vec<T> {
        self.try_read(buffer).unwrap()
    }

    /// Enqueues a fill of the whole buffer.
    pub fn fill(&self, buffer: cl_mem, byte: u8, after: &[cl_event]) -> cl_event {
        let (size, mut event) = (info!(usize, clGetMemObjectInfo(buffer, CL_MEM_SIZE)), null_mut());
        let (count, list) = (after.len() as u32, if after.is_empty() { null() } else { after.as_ptr() });
        ok!(clEnqueueFillBuffer(self.queue, buffer, bytes_of(&byte), 1, 0, size, count, list, &mut event));
        event
    }

    pub fn user_event(&self) -> cl_event {
        create!(clCreateUserEvent(self.context)).unwrap()
    }

    pub fn program(&self, source: &str) -> cl_program {
        create!(clCreateProgramWithSource(self.context, 1, &mut source.as_ptr().cast(), &source.len())).unwrap()
    }

    pub fn build_log(&self, program: cl_program) -> String {
        info!(str, clGetProgramBuildInfo(program, self.device, CL_PROGRAM_BUILD_LOG))
    }

    /// Builds `source`, and gives its kernel `name` the memory objects as its first arguments.
    pub fn kernel(&self, source: &str, name: &str, memory: &[cl_mem]) -> cl_kernel {
        kernel_of(self.built(source, c""), name, memory)
    }

    pub fn built(&self, source: &str, options: &CStr) -> cl_program {
        let program = self.program(source);
        assert_eq!(build(program, options), CL_SUCCESS, "{}", self.build_log(program));
        program
    }

    pub fn launch(&self, kernel: cl_kernel, items: usize) -> cl_event {
        let mut event = null_mut();
        ok!(clEnqueueNDRangeKernel(self.queue, kernel, 1, null(), &items, null(), 0, null(), &mut event));
        event
    }
}

pub fn build(program: cl_program, options: &CStr) -> cl_int {
    cl!(clBuildProgram(program, 0, null(), options.as_ptr(), None, null_mut()))
}

pub fn kernel_of(program: cl_program, name: &str, memory: &[cl_mem]) -> cl_kernel {
    let name = CString::new(name).unwrap();
    let kernel = create!(clCreateKernel(program, name.as_ptr())).unwrap();
    for (index, object) in (0..).zip(memory) {
        assert_eq!(set_argument(kernel, index, object), CL_SUCCESS);
    }
    kernel
}

pub fn set_argument<T>(kernel: cl_kernel, index: u32, value: &T) -> cl_int {
    cl!(clSetKernelArg(kernel, index, size_of::<T>(), bytes_of(value)))
}

pub fn bytes_of<T>(value: &T) -> *const c_void {
    (&raw const *value).cast()
}

pub fn sub_buffer(parent: cl_mem, flags: cl_mem_flags, origin: usize, size: usize) -> Result<cl_mem, cl_int> {
    let region = cl_buffer_region { origin, size };
    create!(clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, bytes_of(&region)))
}

pub fn status(event: cl_event) -> cl_int {
    info!(i32, clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS))
}

/// Records callbacks in the order of their calls: each sends the label that it was registered with, and a status.
pub struct Calls {
    sender: mpsc::Sender<Call>,
    pub receiver: mpsc::Receiver<Call>,
}

type Call = (&'static str, cl_int);

impl Calls {
    pub fn new() -> Calls {
        let (sender, receiver) = mpsc::channel();
        Calls { sender, receiver }
    }

    /// User data for one call of [`Calls::record`] or [`Calls::record_status`].
    pub fn label(&self, label: &'static str) -> *mut c_void {
        Box::into_raw(Box::new((self.sender.clone(), label))).cast()
    }

    pub unsafe extern "C" fn record(object: *mut c_void, label: *mut c_void) {
        // SAFETY: the same contract.
        unsafe { Self::record_status(object, CL_SUCCESS, label) }
    }

    pub unsafe extern "C" fn record_status(_: cl_event, status: cl_int, label: *mut c_void) {
        // SAFETY: `label` made the box. It is left alive, so that a second call shows as one.
        let (sender, label) = unsafe { &*label.cast::<(mpsc::Sender<Call>, &'static str)>() };
        let _ = sender.send((label, status));
    }

    pub fn so_far(&self) -> Vec<&'static str> {
        self.receiver.try_iter().map(|(label, _)| label).collect()
    }

    pub fn next(&self) -> Call {
        self.receiver.recv_timeout(PATIENCE).unwrap()
    }
}
