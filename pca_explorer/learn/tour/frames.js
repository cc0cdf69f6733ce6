// Any frame of the tour, from the poses of pca_core/tour.py. A place counts stops from 0.

const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
const mix = (from, to, part) => from + (to - from) * part;
const times = (vector, factor) => vector.map((value) => value * factor);
const plus = (a, b) => a.map((value, index) => value + b[index]);
const clamp = (value, low = 0, high = 1) => Math.min(Math.max(value, low), high);
const ease = (part) => part * part * (3 - 2 * part);
const extent = (values) => [Math.min(...values), Math.max(...values)];

function spun(vector, { first, second, angle }, part) {
  const [a, b, cosine, sine] = [dot(vector, first), dot(vector, second), Math.cos(part * angle) - 1, Math.sin(part * angle)];
  return plus(vector, plus(times(first, cosine * a - sine * b), times(second, sine * a + cosine * b)));
}

class Frames {
  constructor(scene) {
    Object.assign(this, { scene, poses: scene.poses, size: scene.kept.length });
    this.rows = scene.names.map((_, row) => Float64Array.from(scene.rows.slice(row * this.size, (row + 1) * this.size)));
    // The poses on the way to a stop share that stretch of the slider, and a turn takes longest.
    for (const pose of this.poses) pose.seconds = 1.1 + 0.9 * Math.min(Math.hypot(...pose.spins.map((spin) => spin.angle)), 1.6);
    this.seconds = scene.stops.map((_, stop) => {
      const way = this.poses.filter((pose) => pose.stop === stop), total = way.reduce((sum, pose) => sum + pose.seconds, 0);
      way.reduceRight((place, pose) => (pose.place = place) - pose.seconds / total, stop);
      return total;
    });
  }

  unit(index) {
    return Array.from({ length: this.size }, (_, other) => Number(other === index));
  }

  // `whole` and `flattened` are two vectors each: a row's products with them are its x and y.
  at(place) {
    const index = Math.max(1, this.poses.findIndex((pose) => pose.place >= place));
    const [from, to] = this.poses.slice(index - 1);
    const part = ease(clamp((place - from.place) / (to.place - from.place)));
    const [centred, scaled, flat] = ["centred", "scaled", "flat"].map((name) => mix(+from[name], +to[name], part));
    const view = [0, 1].map((axis) => to.spins.reduce((vector, spin) => spun(vector, spin, part), from.view.map((row) => row[axis])));
    const whole = [0, 1].map((axis) =>
      plus(...view.map((vector, other) => times(vector, mix(from.lens[other][axis], to.lens[other][axis], part))))
        .map((value, variable) => value * (this.scene.variables[variable]?.gain ?? 1) ** (1 - scaled)));
    const flattened = whole.map((vector) => vector.map((value, row) => mix(value, dot(this.scene.kept[row], vector), flat)));
    return { place, index, part, centred, scaled, flat, whole, flattened };
  }

  // Every row's x and y in turn.
  project([across, up]) {
    const places = new Float64Array(2 * this.rows.length);
    this.rows.forEach((row, at) => {
      for (let index = 0; index < row.length; index++) {
        places[2 * at] += row[index] * across[index];
        places[2 * at + 1] += row[index] * up[index];
      }
    });
    return places;
  }
}

