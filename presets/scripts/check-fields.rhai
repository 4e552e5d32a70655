// Reports the entities whose fields are missing or wrong, and changes nothing.
// It fails if it finds any, so a build that runs it fails too.

// The fields that each kind of entity needs. A type is "i64", "f64", "bool", "string", "array" or "Entity".
let needs = #{
    door: #{ lock: #{ type: "string" } },
    key: #{ lock: #{ type: "string" } },
    chest: #{ gold: #{ type: "i64", min: 1, max: 1000 } },
};

fn fault(value, need) {
    if value == () {
        "is missing"
    } else if type_of(value) != need.type {
        `should be ${need.type}, and is ${type_of(value)}`
    } else if need.min != () && value < need.min {
        `is ${value}, below ${need.min}`
    } else if need.max != () && value > need.max {
        `is ${value}, above ${need.max}`
    }
}

let faults = 0;
for level in project.levels {
    for entity in level.entities {
        let fields = needs[entity.kind] ?? #{};
        for name in fields.keys() {
            let found = fault(entity[name], fields[name]);
            if found != () {
                print(`${level.name}: ${entity}: "${name}" ${found}`);
                faults += 1;
            }
        }
    }
}
if faults > 0 {
    throw `${faults} field(s) are missing or wrong`;
}
print("All fields are right.");
