import { expose } from 'comlink';
import { Engine } from './engine';
import './transfer-handlers';

expose(Engine);
