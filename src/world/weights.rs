//! Where each layer finds its weight, among the sixteen channels of the four weight maps.
//!
//! A splat is its own weight map, whichever layers read it, so it can be streamed, and moving a layer decodes nothing.
//! Masks are packed into the maps that no splat takes, and only then into channels that the splats leave unused.

use crate::protocol::{Job, Task};
use crate::scene::{Grey, Layer, MAX_LAYERS, MAX_SPLATS, OrFalse, Packing, Scene, Source};

pub(super) struct WeightPlan<'a> {
    scene: &'a Scene,
    /// For each layer: 4 times its map, plus its channel.
    pub slots: [Option<usize>; MAX_LAYERS],
    /// Whether any layer reads each splat.
    pub has_splat: [bool; MAX_SPLATS],
    /// The layer whose mask is in each slot.
    pub masks: [Option<usize>; MAX_LAYERS],
}

fn splat_slot(layer: &Layer, place: usize) -> Option<usize> {
    match layer.splat {
        _ if layer.mask.is_some() => None,
        Some(OrFalse(named)) => named.map(|named| 4 * named.index as usize + named.channel as usize),
        None => layer.rule.is_none().then_some(place),
    }
}

/// The job that packs a splat and masks into one map.
pub(super) fn weight_job(
    group: usize,
    splat: Option<&Source>,
    masks: [&Option<Grey>; 4],
    scene: &Scene,
) -> Option<Job> {
    let packings: [Packing; 4] = masks.map(Grey::packing);
    let [red, green, blue, alpha] = masks.map(Grey::finest);
    Job::new(Task::Weights { group, packings, alpha: splat.and(scene.splat_alpha) }, [splat, red, green, blue, alpha])
}

impl<'a> WeightPlan<'a> {
    #[inline(never)]
    pub fn new(scene: &'a Scene) -> Self {
        let (layers, splats) = (scene.layers.as_deref().unwrap_or_default(), scene.splats.as_ref().map_or(0, Vec::len));
        let mut plan = Self { scene, slots: [None; _], has_splat: [false; _], masks: [None; _] };
        for (place, layer) in layers.iter().enumerate() {
            let Some(slot) = splat_slot(layer, place).filter(|slot| slot / 4 < splats) else { continue };
            (plan.slots[place], plan.has_splat[slot / 4]) = (Some(slot), true);
        }
        for (place, _) in layers.iter().enumerate().filter(|(_, layer)| layer.mask.is_some()) {
            // The shader is quickest if each layer has the slot of its own place.
            let free = (0..MAX_LAYERS).filter(|&slot| !plan.slots.contains(&Some(slot)));
            let Some(slot) = free.min_by_key(|&slot| (plan.has_splat[slot / 4], slot != place)) else { continue };
            (plan.slots[place], plan.masks[slot]) = (Some(slot), Some(place));
        }
        plan
    }

    pub fn jobs(&self) -> [Option<Job>; MAX_SPLATS] {
        let layers = self.scene.layers.as_deref().unwrap_or_default();
        std::array::from_fn(|group| {
            let splat =
                self.scene.splats.as_ref().filter(|_| self.has_splat[group]).and_then(|all| all[group].0.last());
            let mask = |channel: usize| self.masks[4 * group + channel].map_or(&None, |place| &layers[place].mask);
            weight_job(group, splat, std::array::from_fn(mask), self.scene)
        })
    }
}
