//! What compiled code calls for `printf`, for faults other than accesses out of bounds, for checking barriers, and for
//! the sanitizer.

use super::lane_mask::each_lane;
use super::printf::{self, PrintfValue};
use super::running::Running;
use super::sanitizer::Operands;
use crate::abi::{NO_ARRIVAL, PrintOperand, RuntimeCall, Space, Worker, spill};
use std::cell::Cell;

/// What one launch may print. Past it, `printf` fails.
const MAX_PRINTED_BYTES: usize = 16 << 20;

/// See [`crate::abi::symbol::NOTIFY`]. Each lane's answer goes where an access would have its object.
///
/// # Safety
/// As for [`Running::serve`].
pub unsafe extern "C" fn runtime_call(worker: *mut Worker, call: u32, line: u32, lanes: u64) {
    let body = |running: &mut Running| {
        let (site, call) = (call, &running.launch.code.layout.runtime_calls[call as usize]);
        if !running.sanitizer_call(site, call, lanes) {
            each_lane(lanes).for_each(|lane| running.runtime_call(call, line, lane));
        }
    };
    // SAFETY: the contract is the same.
    unsafe { Running::serve(worker, body) }
}

/// See [`crate::abi::symbol::ARRIVE`]. In one pass, all of a group must end at the same place.
///
/// # Safety
/// As for [`Running::serve`].
pub unsafe extern "C" fn check_barrier(worker: *mut Worker, barrier: u32, line: u32, absent: u64) {
    let body = |running: &mut Running| {
        if let Some(checker) = running.checker.as_mut().filter(|_| barrier == NO_ARRIVAL) {
            checker.clock().pass_barrier();
        }
        if barrier == NO_ARRIVAL || running.first_arrival.0 == NO_ARRIVAL {
            running.first_arrival = (barrier, line);
        }
        let (expected, expected_line) = running.first_arrival;
        let report = |line, lane, what: &str| running.fault(line, lane, false, || what.to_owned());
        if let Some(lane) = each_lane(absent).next() {
            report(line, lane, "a barrier that others of the group reach is skipped");
        } else if barrier != expected && expected != 0 {
            report(expected_line, 0, "a barrier that others of the group reach is skipped");
        } else if barrier != expected {
            report(line, 0, "a barrier that others of the group skip is reached");
        }
    };
    // SAFETY: the contract is the same.
    unsafe { Running::serve(worker, body) }
}

impl Running<'_> {
    fn operand(&self, row: u64, lane: u64) -> u64 {
        self.read(spill::VALUES, row * self.launch.code.layout.lanes + lane)
    }

    /// Serves a call for all `lanes` at once. Returns whether it is one of the sanitizer's.
    fn sanitizer_call(&mut self, site: u32, call: &RuntimeCall, lanes: u64) -> bool {
        let (layout, is_stopped) = (self.launch.layout(), self.launch.status.is_stopped());
        let bytes = layout.spill_bytes - spill::VALUES;
        // SAFETY: the rows lie in the spill area, which is aligned and initialised, and nothing writes them meanwhile.
        let rows = unsafe { std::slice::from_raw_parts(self.spilled(spill::VALUES, bytes).cast(), bytes as usize / 8) };
        let operands = Operands { rows, width: layout.lanes, lanes };
        let Some(checker) = &mut self.checker else { return false };
        match call {
            // What follows a fault is not the kernel's doing.
            RuntimeCall::Probe(_) | RuntimeCall::Uninitialised(..) if is_stopped => {}
            RuntimeCall::Probe(probe) => checker.probe(&self.worker, site, probe, operands),
            RuntimeCall::Uninitialised(..) => checker.note_misuse(&self.worker, site, operands),
            RuntimeCall::BarrierFlags => checker.clock().set_next_flags(rows[lanes.trailing_zeros() as usize]),
            RuntimeCall::SubGroupBarrier => {
                checker.pass_sub_group_barrier(&self.worker, rows[lanes.trailing_zeros() as usize])
            }
            &RuntimeCall::UnsetBytes { count, .. } => {
                let checker = self.checker.as_ref().expect("a checker");
                each_lane(lanes).for_each(|lane| self.write(spill::OBJECTS, lane, 0u32));
                checker.unset_bytes(operands, count, |lane, bits| self.write(spill::OBJECTS, lane, bits));
            }
            _ => return false,
        }
        true
    }

    fn runtime_call(&self, call: &RuntimeCall, line: u32, lane: u64) {
        let report = |is_fatal, what: &str| self.fault(line, lane, is_fatal, || what.to_owned());
        match call {
            RuntimeCall::Print(operands) => {
                self.write(spill::OBJECTS, lane, if self.print(operands, line, lane) { 0 } else { -1i32 })
            }
            RuntimeCall::StrayPixel => self.fault(line, lane, false, || self.describe_pixel_out_of_bounds(lane)),
            RuntimeCall::DivisionByZero => report(false, "integer division by zero"),
            RuntimeCall::Unreachable => report(false, "code marked unreachable is reached"),
            RuntimeCall::Trap => report(true, "__builtin_trap is called"),
            other => unreachable!("{other:?} outside sanitized code"),
        }
    }

    fn describe_pixel_out_of_bounds(&self, lane: u64) -> String {
        let [x, y, z, is_write] = [1, 2, 3, 4].map(|row| self.operand(row, lane) as i32);
        let name = self
            .object_at(self.operand(0, lane))
            .map_or("that is given as 0", |index| &self.launch.code.layout.objects[index].name);
        format!(
            "{} pixel ({x}, {y}, {z}), which lies outside the image {name}",
            if is_write != 0 { "write to" } else { "read of" }
        )
    }

    fn print(&self, operands: &[PrintOperand], line: u32, lane: u64) -> bool {
        let mut words = (0..).map(|row| self.operand(row, lane));
        let values = operands.iter().map(|operand| match *operand {
            PrintOperand::Pointer => PrintfValue::Pointer(words.next().unwrap_or(0)),
            PrintOperand::Int { bits, components } => {
                PrintfValue::Int { bits, components: words.by_ref().take(components).collect() }
            }
            PrintOperand::Float { bits, components } => {
                PrintfValue::Float { bits, components: words.by_ref().take(components).map(f64::from_bits).collect() }
            }
        });
        let values: Vec<PrintfValue> = values.collect();
        let is_unterminated = Cell::new(false);
        let read_string = |address| {
            let string = self.string_at(address);
            is_unterminated.set(is_unterminated.get() || string.is_none());
            string
        };
        let mut text = Vec::new();
        let format = read_string(self.operand(0, lane));
        let succeeded = format.is_some_and(|format| printf::format(&format, &values[1..], &read_string, &mut text));
        if is_unterminated.get() {
            self.fault(line, lane, false, || "printf of a string that does not end within an object".to_owned());
        }
        let printed = &mut self.launch.status.outcome.lock().printed;
        let fits = printed.len() + text.len() <= MAX_PRINTED_BYTES;
        printed.extend(if fits { &text[..] } else { &[] });
        succeeded && fits
    }

    fn string_at(&self, address: u64) -> Option<Vec<u8>> {
        let index =
            self.object_at(address).filter(|&it| self.launch.code.layout.objects[it].space != Space::Private)?;
        let end = self.descriptors[index].address + self.descriptors[index].size;
        // SAFETY: these addresses are inside the object.
        let string: Vec<u8> =
            (address..end).map(|at| unsafe { *(at as *const u8) }).take_while(|&byte| byte != 0).collect();
        (address + (string.len() as u64) < end).then_some(string)
    }
}
