//! A job as calls of a device.

use std::sync::Arc;

use ptxplay_ptx::{Allocation, AllocationId};
use ptxplay_runtime::{Address, Device, DeviceDescriptor, GpuPool, LaunchId, Options, Result};

use super::{Job, Plan, Slot};

impl Job {
    /// A device that holds this job's memory. Its addresses are the plan's.
    pub(crate) fn load(&self, pool: &GpuPool, options: &Options, record: bool) -> Result<Device> {
        let plan = &*self.plan;
        let (program, labels) = (&plan.program, plan.labels());
        let descriptor = DeviceDescriptor { program, module: plan.module, options, labels, record };
        let mut device = Device::load(pool, descriptor)?;
        for slot in plan.own_buffers() {
            let address = device.allocate(self.memory[slot.allocation].len())?;
            assert_eq!(address, plan.address(slot.allocation), "the arguments hold this address");
        }
        // All are allocated first, since one may hold the address of another.
        for id in plan.allocations() {
            let (bytes, slot) = (&self.memory[id], plan.slot(id));
            // On CUDA an initialiser has the driver's addresses in it, and must stay.
            let is_initial = (slot.is_none() && !self.continued)
                || plan.addresses.initial_bytes(plan.module(), id).as_ref() == Some(bytes);
            if !is_initial {
                let pointers = slot.map(|slot| slot.pointers.clone()).unwrap_or_default();
                device.write_with_pointers(plan.address(id), bytes.clone(), pointers)?;
            }
        }
        Ok(device)
    }
}

impl Plan {
    /// Queues one launch for each step. Those marked `once` are repeated no times if `continued`.
    pub fn launch_all(&self, device: &mut Device, continued: bool) -> Result<Vec<LaunchId>> {
        let launch = |step: &super::Step| {
            let mut launch = step.launch.clone();
            if continued && step.once {
                Arc::make_mut(&mut launch).repeat = 0;
            }
            device.launch(launch)
        };
        self.steps.iter().map(launch).collect()
    }

    pub fn allocations(&self) -> impl Iterator<Item = AllocationId> + use<> {
        (0..self.addresses.allocations().len() as u32).map(AllocationId)
    }

    pub fn address(&self, id: AllocationId) -> Address {
        Address(self.addresses.address(id))
    }

    pub fn slot(&self, id: AllocationId) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.allocation == id)
    }

    /// The names of the buffers that are no variable of the module, by number.
    pub fn labels(&self) -> Vec<String> {
        self.own_buffers().map(|slot| slot.name.clone()).collect()
    }

    fn own_buffers(&self) -> impl Iterator<Item = &Slot> {
        let kind = |slot: &Slot| self.addresses.allocations()[slot.allocation.0 as usize];
        self.slots.iter().filter(move |slot| matches!(kind(slot), Allocation::Buffer(_)))
    }
}
