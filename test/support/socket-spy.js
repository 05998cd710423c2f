import {existsSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {scratch} from './folders.js';

const preload = `const {Socket} = require('node:net');
const {connect} = Socket.prototype;
Socket.prototype.connect = function (...values) {
	require('node:fs').appendFileSync(__filename + '.log', [values[0]].flat()[0].port + '\\n');
	return connect.apply(this, values);
};`;

/** An environment in which the program records the port of every connection that it opens. */
export function socketSpy() {
	const file = path.join(scratch({'spy.cjs': preload}), 'spy.cjs');
	const ports = () =>
		existsSync(`${file}.log`) ? readFileSync(`${file}.log`, 'utf8').trim().split('\n').map(Number) : [];
	return {env: {NODE_OPTIONS: `--require ${file}`}, ports};
}
