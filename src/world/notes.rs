//! The guesses and warnings that come from a scene's files.

use super::jobs::{self, Jobs};
use super::outputs::{Heights, MapOutput};
use super::placement::Placement;
use super::weights::WeightPlan;
use crate::scene::{Assumption, Packing, Scene, Warning, child_path};

#[derive(Default)]
pub(super) struct Notes {
    pub assumptions: Vec<Assumption>,
    pub warnings: Vec<Warning>,
}

impl Notes {
    pub fn warn(&mut self, key: &str, message: String) {
        self.warnings.push(Warning { key: key.into(), message });
    }

    pub fn add_heights(&mut self, scene: &Scene, heights: &Heights) {
        let (terrain, site) = (&scene.terrain, heights.site());
        for [key, message] in &heights.header.warnings {
            self.warn(key, message.clone());
        }
        if let Some(problem) = site.grid.as_ref().and_then(|grid| grid.system.as_ref()?.problem.as_ref()) {
            self.warn("terrain.crs", format!("The terrain has no longitude and latitude. {problem} Set terrain.crs."));
        }
        let mut ignore = |key: &str, is_ignored: bool, why: &str| {
            if is_ignored {
                self.warn(key, format!("{key} is ignored{why}."));
            }
        };
        let fills_stream = heights.streamed.is_some() && terrain.fill_holes == Some(true);
        ignore("terrain.fillHoles", fills_stream, " on streamed terrain. Fill the file with gdal_fillnodata");
        let smooths_stream = heights.streamed.is_some() && terrain.smoothing.is_some_and(|amount| amount.0 > 0.0);
        ignore("terrain.smoothing", smooths_stream, " on streamed terrain");
        let lacks_position = terrain.bounds.is_some() && site.positioned().is_none();
        ignore("terrain.bounds", lacks_position, ", because the heights have no longitude and latitude");
        let lacks_coordinates = terrain.crs.is_some() && site.grid.is_none();
        ignore("terrain.crs", lacks_coordinates, ", because the file has no coordinates. Open it with its world file");
    }

    /// `prefix` goes before the key of each of the map's assumptions. One without a key is about the map itself.
    fn add_map(&mut self, output: Option<&MapOutput>, key: &str, prefix: &str) {
        let Some(output) = output else { return };
        for guess in &output.header.assumptions {
            let key = if guess.key.is_empty() { key.into() } else { format!("{prefix}{}", guess.key) };
            self.assumptions.push(Assumption { key, ..guess.clone() });
        }
        if let Placement::LeftOut(cause) = &output.placement {
            self.warn(key, format!("{key} is left out: {cause}"));
        }
    }

    pub fn add_layers(&mut self, scene: &Scene, jobs: &Jobs) {
        for (index, layer) in scene.layers.iter().flatten().enumerate() {
            let packings = jobs.material(jobs::material(layer)).and_then(|material| material.roughness_packings);
            let Some([Packing { channel: Some(channel), invert }, plain]) = packings else { continue };
            let key = format!("layers[{index}].roughnessMap");
            if plain.channel != Some(channel) {
                let value = format!("\"{}\"", channel.letter());
                let message = format!("{key} packs several maps. Its channel {value} is read as the roughness.");
                self.assumptions.push(Assumption::new(format!("{key}.channel"), value, message));
            }
            if plain.invert != invert {
                let message = format!("By its name {key} holds smoothness, so it is inverted.");
                self.assumptions.push(Assumption::new(key + ".invert", "true", message));
            }
        }
    }

    pub fn add_maps(&mut self, scene: &Scene, jobs: &Jobs) {
        let plan = WeightPlan::new(scene);
        for (group, job) in plan.jobs().iter().enumerate() {
            let mut key = format!("splats[{group}]");
            if !plan.has_splat[group] {
                if scene.splats.as_ref().is_some_and(|splats| group < splats.len()) {
                    self.warn(&key, format!("{key} has no layers to weight, and is ignored."));
                }
                key = format!("layers[{}].mask", plan.masks[4 * group..].iter().flatten().next().unwrap_or(&0));
            }
            self.add_map(jobs.map_output(job), &key, "");
        }
        jobs::scatter_masks(scene).iter().for_each(|job| self.add_map(jobs.map_output(job), "vegetation", ""));
        let keys = ["terrain.colorMap", "terrain.normalMap", "terrain.occlusionMap"];
        jobs::terrain_maps(scene).iter().zip(keys).for_each(|(job, key)| self.add_map(jobs.map_output(job), key, ""));
        for (id, drape) in scene.drapes() {
            let (output, key) = (jobs.drape(id), child_path("drapes", id));
            self.add_map(output, &key, &format!("{key}."));
            if drape.ramp.is_some() && output.is_some_and(|output| output.header.values.is_none()) {
                self.warn(
                    &key,
                    format!("{key} is a picture, so its ramp is ignored. Give the band that holds its values."),
                );
            }
        }
    }
}
