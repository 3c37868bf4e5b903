# What a diffusion model is asked to paint around any objects. docs/outpaint.md describes the keys.
format: 1
prompt: "A detailed photograph of an empty {place} {time}"
places: [room, yard, field, workshop, street]
times: [in daylight, in soft light, in warm light]
negative: "painting, drawing, cartoon, 3d render, deformed, blurry, blank, frame, collage, text, {class}"
