# What a diffusion model is asked to paint around vehicles. docs/outpaint.md describes the keys.
format: 1
prompt: "A detailed photograph of an empty {place} {time}, with no vehicles"
places: [road, street, driveway]
times: [on a sunny day, on a cloudy day, at sunrise, in the evening, at sunset, at dusk]
negative: >-
  painting, drawing, cartoon, 3d render, deformed, blurry, blank, frame, collage, text, billboard, people, toy,
  traffic, car, bus, truck, van, motorcycle, aerial view
classes:
  bus: {places: [road, street, driveway, downtown street]}
  truck: {places: [road, street, driveway, highway]}
