# Things that stand in the weather, away from street lamps. docs/render.md describes the keys.
format: 1
outdoors: true
classes:
  - names: [person, worker, helmet, hardhat, hard hat, boat, ship, vessel, buoy, airplane, aeroplane, aircraft,
            helicopter, drone, excavator, crane, tree, animal, bird, dog, horse, cow, cattle, sheep, goat, deer,
            boar, fox, bear, elephant, zebra, giraffe, buffalo, rhino]
