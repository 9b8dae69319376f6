import { hash, randomUUID } from "node:crypto";

// The server's forms of parley.key_handle and parley.one_way_handle, in hexadecimal without hyphens.

const [KEYED, KEYLESS] = ["8150", "8050"];
const [MARK_START, MARK_END, DIGITS] = [12, 16, 32];

const serviceAndKey = Buffer.alloc(4 + DIGITS / 2);

export function keyHandle(key: string | null): string {
  return key === null ? marked(randomUUID().replaceAll("-", ""), KEYLESS) : marked(hash("sha256", key), KEYED);
}

export function oneWayHandle(serviceId: number, ofKey: string): string {
  if (ofKey.startsWith(KEYLESS, MARK_START)) return ofKey;
  serviceAndKey.write(ofKey, serviceAndKey.writeInt32BE(serviceId), "hex");
  return marked(hash("sha256", serviceAndKey), KEYED);
}

function marked(digits: string, mark: string): string {
  return digits.slice(0, MARK_START) + mark + digits.slice(MARK_END, DIGITS);
}
