// Replaces a sessions.json each second with a copy in which one entry has changed, as a 2026.7 gateway does.
import {readFileSync, renameSync, writeFileSync} from 'node:fs';

const [file] = process.argv.slice(2);
const bytes = readFileSync(file);
const field = '"updatedAt": ';
let place = 0;

setInterval(() => {
	place = bytes.indexOf(field, place) + field.length;
	bytes.write(String(Date.now()), place);
	writeFileSync(`${file}.tmp`, bytes);
	renameSync(`${file}.tmp`, file);
}, 1000);
