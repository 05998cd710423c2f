import {Decompress} from 'fzstd';
import {gibibyte, shortSize} from '../../util/units.js';
import {longestLine} from './jsonl.js';

const largestUnpacked = gibibyte;
/** A few bytes can unpack to 128 KiB, so they are fed in small pieces. */
const pieceBytes = 1024;
const newline = 0x0a;

/** The lines of a zstd stream, of which only a few are held at a time. A line over the limit comes as `undefined`. */
export function* zstdLines(chunks: Iterable<Uint8Array>): Generator<string | undefined> {
	const blocks: Uint8Array[] = [];
	const stream = new Decompress(block => blocks.push(block));
	let pieces: Uint8Array[] = [];
	let [length, unpacked] = [0, 0];
	function add(piece: Uint8Array): void {
		length += piece.length;
		if (length <= longestLine) pieces.push(piece);
	}
	function take(): string | undefined {
		const line = length > longestLine ? undefined : Buffer.concat(pieces).toString();
		[pieces, length] = [[], 0];
		return line;
	}
	for (const chunk of chunks) {
		for (let start = 0; start < chunk.length; start += pieceBytes) {
			stream.push(chunk.subarray(start, start + pieceBytes));
			for (let block of blocks.splice(0)) {
				unpacked += block.length;
				if (unpacked > largestUnpacked)
					throw new Error(`it unpacks to over the limit of ${shortSize(largestUnpacked)}.`);
				for (let end = block.indexOf(newline); end >= 0; end = block.indexOf(newline)) {
					add(block.subarray(0, end));
					yield take();
					block = block.subarray(end + 1);
				}
				add(block);
			}
		}
	}
	if (length > 0) yield take();
}
