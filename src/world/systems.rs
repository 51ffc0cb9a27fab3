//! The coordinate systems that a scene's files name.

use crate::error::{Error, Result};
use crate::geo::{GeoGrid, Georeference, Projection, System};
use glam::DVec2;
use std::rc::Rc;

/// Takes a system's definition, and the map coordinates of the middle of a raster that uses it.
pub type ReadSystem<'a> = &'a dyn Fn(&str, DVec2) -> System;

/// Those that are not built in, by their definition.
#[derive(Clone, Default)]
pub(super) struct Systems(Vec<(String, Rc<System>)>);

impl Systems {
    fn find(&self, crs: &str) -> Option<&Rc<System>> {
        self.0.iter().find(|(known, _)| known == crs).map(|(_, system)| system)
    }

    /// The georeference's system, if it is still to be read.
    pub fn unread<'a>(&self, georeference: &'a Georeference) -> Option<&'a str> {
        georeference.crs.as_deref().filter(|crs| Projection::built_in(crs).is_none() && self.find(crs).is_none())
    }

    pub fn read(&mut self, georeference: &Georeference, size: [i32; 2], read: ReadSystem) {
        if let Some(crs) = self.unread(georeference) {
            self.0.push((crs.into(), Rc::new(read(crs, georeference.centre(size.into())))));
        }
    }

    pub fn grid(&self, georeference: Option<&Georeference>, size: [i32; 2]) -> Result<Option<GeoGrid>> {
        let Some(georeference) = georeference else { return Ok(None) };
        let system = georeference.crs.as_deref().map(|crs| {
            let system = System::built_in(crs).map(Rc::new).or_else(|| self.find(crs).cloned());
            system.ok_or_else(|| Error::internal("a coordinate system was not read"))
        });
        Ok(Some(GeoGrid { georeference: georeference.clone(), size: size.into(), system: system.transpose()? }))
    }
}
