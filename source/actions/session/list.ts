export {archive} from './archive.js';
export {pin} from './pin.js';
export {reset} from './reset.js';
export {unpin} from './unpin.js';
