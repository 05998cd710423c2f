import {readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {bundle} from './bundle.js';

const inputs = await bundle('dist');

/** The bundle is a copy of each library in it, so their licences travel with it. */
function licenceOf(folder) {
	const {name, license} = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
	const file = readdirSync(folder).find(entry => /^licen[cs]e/i.test(entry));
	return `${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8').trim() : ''}\n`;
}

const libraries = inputs.flatMap(file => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
writeFileSync('dist/licenses.txt', [...new Set(libraries)].sort().map(licenceOf).join('\n\n'));
