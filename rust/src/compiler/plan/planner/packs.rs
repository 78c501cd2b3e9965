//! Finds [superword packs](crate::compiler::plan::Packs), and keeps those that pay.
//!
//! Packs grow from the accesses to several components: up through operands, and down through users. Those that feed
//! each other stand or fall together.

use super::cost::frequency;
use crate::abi::{AccessKind, Space};
use crate::compiler::analysis::shape::Shapes;
use crate::compiler::ir::{Access, Conversion, Function, Op, Type, Value};
use crate::compiler::plan::packs::{Pack, PackOperand, Packs};
use crate::compiler::target::Target;
use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn plan_packs(function: &Function, shapes: &Shapes, target: &Target, lanes: u64) -> Packs {
    let is_packable = |access: &Access| {
        matches!(access.kind, AccessKind::Load | AccessKind::Store)
            && access.components > 1
            && access.components.is_power_of_two()
            // Across lanes, private memory holds each component as a vector already.
            && (lanes == 1 || access.space != Space::Private)
    };
    let seeds: Vec<Value> = function.accesses().filter(|(_, it)| is_packable(it)).map(|(value, _)| value).collect();
    if seeds.is_empty() {
        return Packs::default();
    }
    let mut position = SecondaryMap::new();
    function.instructions().enumerate().for_each(|(index, value)| position[value] = index);
    let mut packer = Packer { function, shapes, position, packs: Packs::default(), unresolved: Vec::new() };
    // What is stored shows best which values belong together, so the users of loads come last.
    seeds.iter().for_each(|&access| packer.add_access(access));
    let mut unextended = packer.resolve_operands();
    while let Some(leader) = unextended.pop() {
        packer.pack_users(leader);
        unextended.extend(packer.resolve_operands());
    }

    let Packer { mut packs, position, .. } = packer;
    let kept = Economy { function, shapes, target, lanes, packs: &packs }.paying_leaders();
    packs.by_leader.retain(|leader, _| kept.contains(leader));
    packs.places.retain(|_, (leader, _)| kept.contains(leader));
    let comes_by = |user: Value, leader: Value| !function.op(user).is_phi() && position[user] <= position[leader];
    let is_early = |&(&member, &(leader, _)): &(&Value, &(Value, u64))| {
        function.users(member).iter().any(|&it| comes_by(it, leader))
    };
    packs.needed_early = packs.places.iter().filter(is_early).map(|(&member, _)| member).collect();
    packs
}

struct Packer<'a> {
    function: &'a Function,
    shapes: &'a Shapes,
    /// In the whole function.
    position: SecondaryMap<Value, usize>,
    packs: Packs,
    /// The leaders of the packs that have no operands yet.
    unresolved: Vec<Value>,
}

impl Packer<'_> {
    fn add_access(&mut self, value: Value) {
        let (function, size) = (self.function, self.function.access(value).expect("an access").components);
        for &user in function.users(value) {
            let Op::Component(_, index) = *function.op(user) else { unreachable!("only a component uses an access") };
            self.packs.places.insert(user, (value, index));
        }
        let is_uniform =
            self.shapes.is_uniform(function.access(value).expect("an access").offset) && self.shapes.is_uniform(value);
        self.packs.by_leader.insert(value, Pack { size, members: Vec::new(), is_uniform, operands: Vec::new() });
        self.unresolved.push(value);
    }

    /// Makes a pack of `members`, if they can be one.
    fn try_pack(&mut self, members: Vec<Value>) {
        let is_uniform = self.shapes.is_uniform(members[0]);
        // A uniform pack has one lane and tests no guard, so its operands must be uniform too.
        let is_wholly_uniform =
            |value: Value| self.function.op(value).operands().chain([value]).all(|it| self.shapes.is_uniform(it));
        let fits = |&it: &Value| {
            let has_shape = if is_uniform { is_wholly_uniform(it) } else { !self.shapes.of(it).is_exact() };
            has_shape && self.can_join(members[0], it)
        };
        if members.len() > 1 && members.len().is_power_of_two() && members.iter().all(fits) {
            let leader = *members.iter().max_by_key(|&&it| self.position[it]).expect("a member");
            self.packs.places.extend(members.iter().zip(0..).map(|(&member, place)| (member, (leader, place))));
            let pack = Pack { size: members.len() as u64, members, is_uniform, operands: Vec::new() };
            self.packs.by_leader.insert(leader, pack);
            self.unresolved.push(leader);
        }
    }

    /// Whether `other` is in no pack yet, and does the same as `first` in the same block.
    fn can_join(&self, first: Value, other: Value) -> bool {
        let function = self.function;
        let types = |value: Value| function.op(value).operands().chain([value]).map(|it| function.ty(it));
        let is_same_operation = match (function.op(first), function.op(other)) {
            // A division has a plan of its own.
            (Op::Binary(one, ..), Op::Binary(other, ..)) => one == other && !one.is_division(),
            (Op::Compare(one, ..), Op::Compare(other, ..)) => one == other,
            (Op::CompareFloats(one, ..), Op::CompareFloats(other, ..)) => one == other,
            (Op::Convert(one, _), Op::Convert(other, _)) => one == other,
            (Op::Intrinsic(one, _), Op::Intrinsic(other, _)) => one == other,
            (Op::Negate(_), Op::Negate(_)) | (Op::Select(..), Op::Select(..)) => true,
            (Op::Phi(_), Op::Phi(_)) => function.ty(first) != Type::BOOL,
            _ => false,
        };
        is_same_operation
            && function[first].block == function[other].block
            && types(first).eq(types(other))
            && !self.packs.places.contains_key(&other)
    }

    /// Gives each new pack its operands, which may make more packs. Returns the leaders of all of those.
    fn resolve_operands(&mut self) -> Vec<Value> {
        let (function, mut resolved) = (self.function, Vec::new());
        while let Some(leader) = self.unresolved.pop() {
            let members = &self.packs.by_leader[&leader].members;
            let column = |index| members.iter().filter_map(|&it| function.op(it).operands().nth(index)).collect();
            let columns: Vec<Vec<Value>> = match function.access(leader) {
                Some(access) => access.kind.writes().then(|| access.values.clone()).into_iter().collect(),
                None => (0..function.op(leader).operands().count()).map(column).collect(),
            };
            let operands = columns.into_iter().map(|values| self.operand(values, leader)).collect();
            self.packs.by_leader.get_mut(&leader).expect("a pack").operands = operands;
            resolved.push(leader);
        }
        resolved
    }

    fn operand(&mut self, values: Vec<Value>, user: Value) -> PackOperand {
        if values.iter().all_equal() {
            return PackOperand::Splat(values[0]);
        }
        self.try_pack(values.iter().copied().unique().collect());
        let places: Option<Vec<(Value, u64)>> = values.iter().map(|it| self.packs.places.get(it).copied()).collect();
        // A pack exists only from its leader on.
        let exists = |leader: Value| self.function.op(user).is_phi() || self.position[leader] < self.position[user];
        match places {
            Some(places) if places.iter().all(|&(leader, _)| leader == places[0].0) && exists(places[0].0) => {
                PackOperand::Picked(places[0].0, places.into_iter().map(|(_, place)| place).collect())
            }
            _ => PackOperand::Gathered(values),
        }
    }

    /// Packs the instructions that use a pack's members alike.
    fn pack_users(&mut self, leader: Value) {
        let (function, pack) = (self.function, &self.packs.by_leader[&leader]);
        let component = |place| function.users(leader).iter().copied().find(|it| self.packs.places[it].1 == place);
        let members = match function.access(leader) {
            Some(_) => (0..pack.size).map(component).collect(),
            None => Some(pack.members.clone()),
        };
        let Some(members): Option<Vec<Value>> = members else { return };
        for &first in function.users(members[0]) {
            let index = function.op(first).operands().position(|it| it == members[0]).expect("a use");
            let counterpart = |&member: &Value| {
                let is_alike =
                    |&it: &Value| function.op(it).operands().nth(index) == Some(member) && self.can_join(first, it);
                function.users(member).iter().copied().find(is_alike)
            };
            if let Some(users) = members.iter().map(counterpart).collect() {
                self.try_pack(users);
            }
        }
    }
}

/// Counts the machine instructions that packs spare and cost.
struct Economy<'a> {
    function: &'a Function,
    shapes: &'a Shapes,
    target: &'a Target,
    lanes: u64,
    packs: &'a Packs,
}

/// The registers that some values fill.
#[derive(Clone, Copy)]
struct Registers {
    apart: i64,
    packed: i64,
    /// The shuffles that turn the one form into the other.
    to_convert: i64,
}

impl Economy<'_> {
    fn paying_leaders(&self) -> FxHashSet<Value> {
        let mut gains: FxHashMap<Value, i64> = FxHashMap::default();
        let mut neighbours: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        for (&leader, pack) in &self.packs.by_leader {
            gains.insert(leader, self.gain(leader, pack));
            for operand in &pack.operands {
                if let PackOperand::Picked(other, _) = *operand {
                    neighbours.entry(leader).or_default().push(other);
                    neighbours.entry(other).or_default().push(leader);
                }
            }
        }
        for (member, weight) in self.extracted_members() {
            let leader = self.packs.places[&member].0;
            let shuffles = (self.registers_of(leader).packed - 1).max(1);
            *gains.get_mut(&leader).expect("a pack") -= weight * shuffles;
        }

        let (mut kept, mut seen) = (FxHashSet::default(), FxHashSet::default());
        for &first in self.packs.by_leader.keys() {
            let (mut pending, mut connected) = (vec![first], Vec::new());
            while let Some(leader) = pending.pop() {
                if seen.insert(leader) {
                    connected.push(leader);
                    pending.extend(neighbours.get(&leader).into_iter().flatten());
                }
            }
            if connected.iter().map(|leader| gains[leader]).sum::<i64>() > 0 {
                kept.extend(connected);
            }
        }
        kept
    }

    fn weight(&self, value: Value) -> i64 {
        self.function[value].block.map_or(0, |block| frequency(self.function, &self.target.tuning.cost, block) as i64)
    }

    fn registers(&self, bits: u32, size: u64, is_uniform: bool) -> Registers {
        let lanes = if is_uniform { 1 } else { self.lanes };
        let filled = |count: u64| (count * lanes * u64::from(bits)).div_ceil(self.target.vector_bits) as i64;
        let apart = size as i64 * filled(1);
        Registers {
            apart,
            packed: filled(size),
            to_convert: if lanes == 1 { apart } else { apart * i64::from(size.ilog2()) },
        }
    }

    fn registers_of(&self, leader: Value) -> Registers {
        let pack = &self.packs.by_leader[&leader];
        let bits = self.function.access(leader).map_or(self.function.ty(leader).bits(), |access| access.component_bits);
        self.registers(bits, pack.size, pack.is_uniform)
    }

    fn gain(&self, leader: Value, pack: &Pack) -> i64 {
        let own = self.registers_of(leader);
        let spared = match self.function.op(leader) {
            Op::Convert(Conversion::Bitcast, _) | Op::Phi(_) => 0,
            Op::Access(_) if !pack.is_uniform => own.apart - own.packed + own.to_convert,
            _ => own.apart - own.packed,
        };
        let cost = |operand: &PackOperand| match *operand {
            PackOperand::Picked(source, ref places)
                if places.iter().copied().eq(0..self.packs.by_leader[&source].size) =>
            {
                0
            }
            PackOperand::Picked(..) => self.weight(leader) * own.packed,
            PackOperand::Splat(value) if self.shapes.is_uniform(value) => 0,
            PackOperand::Splat(value) => self.weight(value).min(self.weight(leader)) * own.packed,
            // What a loop doesn't change is put together before it.
            PackOperand::Gathered(ref values) => {
                let is_uniform = values.iter().all(|&it| self.shapes.is_uniform(it));
                let weight = values.iter().map(|&it| self.weight(it)).max().unwrap_or(0).min(self.weight(leader));
                weight * self.registers(self.function.ty(values[0]).bits(), pack.size, is_uniform).to_convert
            }
        };
        self.weight(leader) * spared - pack.operands.iter().map(cost).sum::<i64>()
    }

    /// The members that something needs by themselves, and how often.
    fn extracted_members(&self) -> FxHashMap<Value, i64> {
        let (function, packs, mut extracted) = (self.function, self.packs, FxHashMap::<Value, i64>::default());
        for user in function.instructions() {
            let mut needed: Vec<Value> = match function.access(user) {
                Some(access) if packs.by_leader.contains_key(&user) => vec![access.object, access.offset],
                _ if packs.places.contains_key(&user) => Vec::new(),
                _ => function.op(user).operands().collect(),
            };
            for operand in packs.by_leader.get(&user).iter().flat_map(|pack| &pack.operands) {
                match operand {
                    PackOperand::Picked(..) => {}
                    PackOperand::Splat(value) => needed.push(*value),
                    PackOperand::Gathered(values) => needed.extend(values),
                }
            }
            for member in needed.into_iter().filter(|it| packs.places.contains_key(it)) {
                let weight = extracted.entry(member).or_default();
                *weight = self.weight(member).min(self.weight(user)).max(*weight);
            }
        }
        extracted
    }
}
