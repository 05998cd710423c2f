import {setFlagsFromString} from 'node:v8';

/** Left alone, V8 answers a steady stream of short-lived objects by growing its heap to several times what is in use. */
export const keepHeapSmall = (): void => setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=50');
