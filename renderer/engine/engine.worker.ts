import { expose } from 'comlink';
import { Engine } from './engine';
import './thrown-problems';

expose(Engine);
