# What the renderer knows of road traffic. docs/render.md describes the keys.
format: 1
outdoors: true
street_lamps: ["#ffb868", "#ffe0b0", "#c8ffe0", "#d8fff4", "#ffffff", "#e0f0ff", "#c8dcff"]
front_lamps: ["#ffffff", "#fff2dc", "#ffe2b0", "#ffd590", "#dce8ff", "#b8c8ff"]
rear_lamps: ["#ff3028", "#ff4058", "#ff5838", "#ff5070"]
marker_lamps: ["#ffb030", "#ffffff", "#ff3030", "#40ffb0", "#4070ff"]
told_by_colour: [taxi, cab, police, ambulance, school, fire, firetruck, emergency, military,
                 red, green, blue, yellow, orange, white, black, grey, gray, silver]
classes:
  - names: [car, automobile, vehicle, sedan, suv, hatchback, coupe, jeep, taxi, cab, van, minivan, pickup,
            ambulance, rickshaw, autorickshaw, tuk tuk, tempo, three wheeler]
    any_colour: true
    lamps: {count: 2, height: [0.22, 0.47], spread: [0.42, 0.78], markers: 0.03}
  - names: [truck, lorry, bus, minibus, microbus, coach, tanker, trailer, tractor, tram, firetruck, fire engine]
    any_colour: true
    lamps: {count: 2, height: [0.12, 0.33], spread: [0.45, 0.8], markers: 0.35}
  - names: [motorcycle, motorbike, motor, moped, scooter, bike, two wheeler]
    any_colour: true
    lamps: {count: 1, height: [0.4, 0.65], spread: [0, 0.3]}
  - names: [bicycle, cyclist, pedestrian, rider, traffic light, traffic sign, road sign, stop sign, traffic cone,
            license plate, licence plate, number plate, pothole, crosswalk]
